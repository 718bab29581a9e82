apiVersion: simrun/v1
kind: Scenario
name: lost-delete-reply
description: >-
  A delete takes effect but returns an error, so the controller tries again from a cache that still has the
  pod. If the ranking of victims has changed meanwhile, it deletes a second. The real engine shows it too.
duration: 1m
runs: 1000
replicaSets:
  - {name: web, replicas: 2}
steps:
  - {at: 10s, set: rs/web, replicas: 4}
  - {at: 13s, delay: replicaset-controller/pods, for: 30s}
  - {at: 13s, fail: replicaset-controller, verb: delete, applied: true}
  - {at: 13s, fail: replicaset-controller, verb: delete, count: 11}
  - {at: 13s, set: rs/web, replicas: 3}
violates: [no-excess-delete]
