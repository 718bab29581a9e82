# A controller that is paused from its very start sends no list until it runs.
apiVersion: simrun/v1
kind: Scenario
replicaSets: {name: web, replicas: 2}
steps:
  - {at: 10s, restart: replicaset-controller, for: 5s}
  - {at: 11s, delete: pod, of: rs/web, force: true}
  - {at: 15s, pause: replicaset-controller, for: 2s}
  - {at: 16s, disconnect: replicaset-controller/pods, for: 10s}
