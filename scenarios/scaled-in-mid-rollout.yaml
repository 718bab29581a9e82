apiVersion: simrun/v1
kind: Scenario
name: scaled-in-mid-rollout
description: >-
  A Deployment is scaled, in mid-rollout, to the size of its only active ReplicaSet. Every later sync takes
  that for an unfinished scaling event, and the rollout stops for good (kubernetes#138036). Every release
  from 1.31 to 1.37 does this.
duration: 1m
runs: 20
deployments:
  - {name: shop, replicas: 4, maxSurge: 0, maxUnavailable: 1}
steps:
  - {at: 10s, set: deployment/shop, image: v2}
  - {when: {event: api.scaled-down, actor: deployment-controller}, set: deployment/shop, replicas: 3}
violates: [no-stall, converges]
