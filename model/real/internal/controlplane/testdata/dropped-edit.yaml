apiVersion: simrun/v1
kind: Scenario
duration: 30s
settings: {stallLimit: 10s, settle: 30s}
replicaSets: [{name: web, replicas: 1}]
steps:
  - {at: 5s, drop: controller-manager/replicasets, event: updated}
  - {at: 5s, set: rs/web, replicas: 2}
