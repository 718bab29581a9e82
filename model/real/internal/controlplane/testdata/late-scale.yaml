apiVersion: simrun/v1
kind: Scenario
deployments: [{name: web, replicas: 1}]
steps:
  - {at: 30s, set: deployment/web, replicas: 2}
  - {at: 40s, expect: deployment/web, ready: 2, created: 1}
