apiVersion: simrun/v1
kind: Scenario
name: healthy-pod-cleaned-up
description: >-
  A rollout may remove an old ReplicaSet's unavailable pods for free, oldest first. A pod that is ready, but not yet
  so in the status, is taken for one of those when the image changes a second time.
duration: 1m
deployments:
  - {name: shop, replicas: 1, maxSurge: 1, maxUnavailable: 0}
steps:
  - {at: 10s, delete: pod, of: deployment/shop}
  - {when: pod.ready, pause: replicaset-controller/workers, for: 20s}
  - {at: 18s, set: deployment/shop, image: v2}
  - {at: 19s, set: deployment/shop, image: v3}
violates: [rollout-bounds]
