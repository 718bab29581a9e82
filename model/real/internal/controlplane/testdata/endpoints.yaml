apiVersion: simrun/v1
kind: Scenario
duration: 30s
deployments: [{name: web, replicas: 2}]
manifests:
  - apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec: {selector: {app: web}, ports: [{port: 80}]}
steps:
  - {at: 10s, set: deployment/web, replicas: 3}
