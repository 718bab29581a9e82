apiVersion: simrun/v1
kind: Scenario
duration: 1m
images: {slow: {ready: 20s}}
deployments: [{name: web, replicas: 3, image: slow}]
manifests:
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: web}
    spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}
steps:
  - {at: 10s, delete: pod, of: deployment/web}
