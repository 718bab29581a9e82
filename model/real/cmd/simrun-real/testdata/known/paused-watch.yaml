# a feed that is paused
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
replicaSets: [{name: web}]
steps:
  - {at: 10s, pause: replicaset-controller/replicasets, for: 20s}
  - {at: 11s, disconnect: replicaset-controller/replicasets, for: 100ms}
  - {at: 12s, set: rs/web, replicas: 2}
  - {at: 30500ms, delay: replicaset-controller/replicasets, for: 20s}
