# A pod that the scheduler meets late goes where its real counterpart went.
apiVersion: simrun/v1
kind: Scenario
nodes: [a, b]
replicaSets: [{name: web, replicas: 1}]
steps:
  - {at: 5s, drop: scheduler/pods, event: added}
  - {at: 10s, scale: rs/web, replicas: 2}
  - {at: 12s, scale: rs/web, replicas: 4}
  - {at: 14s, delete: pod, of: rs/web, pick: newest}
  - {at: 16s, delete: pod, of: rs/web, pick: newest}
  - {at: 20s, restart: scheduler}
