# A ReplicaSet's status is written to its namesake, and the sync then waits to see that.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
replicaSets: [{name: web, replicas: 1}]
steps:
  - {at: 9s, delay: replicaset-controller/replicasets, for: 5s}
  - {at: 10s, delete: rs/web}
  - {at: 10s, create: rs/web, replicas: 1}
