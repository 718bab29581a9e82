apiVersion: simrun/v1
kind: Scenario
duration: 30s
deployments: [{name: front, replicas: 2}, {name: left, replicas: 2}]
steps:
  - {at: 10s, delete: deployment/front, cascade: foreground}
  - {at: 10s, delete: deployment/left, cascade: orphan}
