# panics when a retry
apiVersion: simrun/v1
kind: Scenario
duration: 2m
nodes: [a, b]
steps:
  - {at: 10s, delay: node-lifecycle-controller/nodes, for: 90s}
  - {at: 11s, set: node/a, labels: {topology.kubernetes.io/zone: new}}
  - {at: 11s, partition: node/a, for: 90s}
