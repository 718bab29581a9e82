# After a status report, the node lifecycle controller takes the last renewal for a new one.
apiVersion: simrun/v1
kind: Scenario
seed: 662388792
images: {stubborn: {stop: 45s}}
nodes: [{name: node-1, cpu: 3}]
pods:
  - {name: api, node: node-1, cpu: 1, startupProbe: {failureThreshold: 6}, restartPolicy: OnFailure}
  - {name: db, node: node-1, image: stubborn, cpu: 1, livenessProbe: {}}
steps:
  - {at: 10s, create: pod/new-1, node: node-1, image: v3, cpu: 2, restartPolicy: OnFailure}
  - {at: 11.5s, restart: kubelet/node-1, for: 5s}
  - {at: 22.5s, partition: node/node-1, for: 1m}
  - {at: 1m6s, reboot: node/node-1, for: 7m}
