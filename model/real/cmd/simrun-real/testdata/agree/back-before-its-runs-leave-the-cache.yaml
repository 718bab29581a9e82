# A static pod that comes back finds its removed containers in the pod cache, and starts at its next resync.
apiVersion: simrun/v1
kind: Scenario
duration: 9m4.3s
seed: 603739053
images: {late: {ready: 15s}}
nodes: [{name: node-1}]
pods: [{name: db, node: node-1, source: file, grace: 5s, readinessProbe: {}, initContainers: [{name: init, image: late}], restartPolicy: Never}]
steps:
  - {at: 11s, delay: kubelet/node-1/api, for: 20s}
  - {at: 11.5s, restart: kubelet/node-1, for: 2s}
  - {at: 17.5s, set: pod/db, image: v3}
  - {at: 33.5s, reboot: node/node-1, for: 1m10s}
  - {at: 1m39.2s, pause: kubelet/node-1/loop, for: 20s}
  - {at: 1m44.3s, corrupt: pod/db, for: 20s}
