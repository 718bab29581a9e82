# A reconciliation that has failed is made again with any later status.
apiVersion: simrun/v1
kind: Scenario
nodes: [{name: a, cpu: 1}]
pods: [{name: web, node: a, cpu: 1}]
steps:
  - {at: 10s, restart: kubelet/a}
  - {at: 10.5s, create: pod/big, node: a, cpu: 1}
  - {at: 15s, outage: apiserver, for: 8s}
  - {at: 24s, crash: pod/web}
