apiVersion: simrun/v1
kind: Scenario
duration: 40s
replicaSets: [{name: web, replicas: 1}]
steps:
  - {at: 10s, pause: replicaset-controller/workers, for: 20s}
  - {at: 11s, set: rs/web, replicas: 2}
  - {at: 29s, expect: rs/web, created: 0}
  - {at: 31s, expect: rs/web, created: 1}
