# A rollout that takes far longer than settle is no violation.
deployments: [{name: web, replicas: 25, minReadySeconds: 30, maxSurge: 1, maxUnavailable: 0}]
steps:
  - {at: 10s, set: deployment/web, image: v2}
---
# Progress elsewhere does not hide a ReplicaSet that is stuck.
checks: [converges]
settings: {settle: 1m}
deployments: [{name: slow, replicas: 6, minReadySeconds: 30, maxSurge: 1, maxUnavailable: 0}]
replicaSets: [{name: stuck, replicas: 2}]
steps:
  - {at: 10s, drop: replicaset-controller/replicasets, event: updated}
  - {at: 10s, set: rs/stuck, replicas: 3}
  - {at: 20s, set: deployment/slow, image: v2}
duration: 30s
violates: [converges]
