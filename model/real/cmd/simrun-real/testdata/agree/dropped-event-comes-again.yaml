# A watch that is resumed starts from the last event that it heard.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
replicaSets: [{name: web, replicas: 1}]
steps:
  - {at: 5s, drop: replicaset-controller/replicasets, event: updated}
  - {at: 10s, scale: rs/web, replicas: 2}
  - {at: 12s, outage: apiserver, for: 2s}
