apiVersion: simrun/v1
kind: Scenario
name: creation-never-seen
description: >-
  A pod is created and deleted during one disconnect, so the controller never sees the creation that it
  expects. Expiry wakes nobody, and there is no resync any more. Every release from 1.31 to 1.37 does this.
duration: 1m
runs: 20
replicaSets:
  - {name: web, replicas: 2}
steps:
  - {at: 10s, disconnect: replicaset-controller/pods, for: 10s}
  - {at: 11s, set: rs/web, replicas: 3}
  - {at: 13s, delete: pod, of: rs/web, pick: newest}
variants:
  - {name: modern, violates: [no-stall, converges]}
  - {name: with a resync, settings: {controllerResync: 30s}, violates: [no-stall]}
