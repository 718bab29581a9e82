# The second relist comes a period after the end of the first, which takes longer the more pods it finds.
apiVersion: simrun/v1
kind: Scenario
seed: 1030354065
nodes: [{name: node-1}]
pods: [{name: api, node: node-1, source: file, startupProbe: {initialDelaySeconds: 5, failureThreshold: 6}, initContainers: [{name: sidecar, image: v1, sidecar: true}], restartPolicy: Never}]
steps:
  - {at: 6m38.5s, restart: kubelet/node-1}
  - {at: 6m38.6s, restart: apiserver, for: 10s}
  - {at: 6m38.7s, set: pod/api, cpu: 500m}
  - {at: 6m40.7s, delete: pod/api}
