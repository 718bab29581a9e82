apiVersion: simrun/v1
kind: Scenario
name: second-change-on-stale-cache
description: >-
  A second image change is sized from a cache that lacks the ReplicaSet made for the first, so the two
  together exceed maxSurge. Every release from 1.31 to 1.37 does this.
duration: 1m
runs: 20
deployments:
  - {name: shop, replicas: 2, maxSurge: 1, maxUnavailable: 0}
steps:
  - {at: 10s, delay: deployment-controller/replicasets, for: 3s}
  - {at: 10s, set: deployment/shop, image: v2}
  - {at: 11s, set: deployment/shop, image: v3}
violates: [rollout-bounds]
