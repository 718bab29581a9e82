apiVersion: simrun/v1
kind: Scenario
description: A pod counts as available by its Ready condition's time, which is cut to whole seconds.
deployments: [{name: web, replicas: 4, minReadySeconds: 5, maxUnavailable: 0}]
steps:
  - {at: 10s, set: deployment/web, image: v2}
