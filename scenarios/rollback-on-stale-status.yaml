apiVersion: simrun/v1
kind: Scenario
name: rollback-on-stale-status
description: >-
  A rollback meets a ReplicaSet at spec 0 whose status still shows an available pod, counts that pod, and
  cuts the only ReplicaSet that is serving. Every release from 1.31 to 1.37 does this.
duration: 1m
runs: 20
deployments:
  - {name: shop, replicas: 2, maxSurge: 1, maxUnavailable: 0}
steps:
  - {at: 10s, set: deployment/shop, image: v2}
  - when: {event: api.scaled-down, nth: 2}
    fail: replicaset-controller
    verb: update
    resource: replicasets
    count: 16
  - when: {event: api.scaled-down, nth: 2}
    after: 500ms
    rollback: deployment/shop
violates: [rollout-bounds]
