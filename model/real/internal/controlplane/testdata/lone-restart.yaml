apiVersion: simrun/v1
kind: Scenario
duration: 40s
deployments: [{name: web, replicas: 1}]
steps:
  - {at: 10s, restart: replicaset-controller, for: 20s}
  - {at: 11s, set: deployment/web, replicas: 2}
  - {at: 29s, expect: deployment/web, revisions: {1: 2}, created: 0}
  - {at: 31s, expect: deployment/web, created: 1}
