apiVersion: simrun/v1
kind: Scenario
name: dropped-scale-down-error
description: >-
  The Deployment controller drops the error of a write that scales down an old ReplicaSet. If no event
  follows, the rollout stands still until its progress deadline wakes it. Every release from 1.31 to 1.37
  does this.
duration: 2m
runs: 20
deployments:
  - {name: shop, replicas: 2, maxSurge: 1, maxUnavailable: 0, progressDeadlineSeconds: 60}
steps:
  - {at: 10s, set: deployment/shop, image: v2}
  - {when: {event: pod.started}, fail: deployment-controller, verb: update, resource: replicasets, count: 2}
  - {at: 60s, expect: deployment/shop, images: {v1: 2, v2: 1}}
  - {at: 110s, expect: deployment/shop, images: {v1: 0, v2: 2}}
violates: [no-stall]
