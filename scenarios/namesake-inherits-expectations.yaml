apiVersion: simrun/v1
kind: Scenario
name: namesake-inherits-expectations
description: >-
  Expectations go by name. kubernetes#82572 clears them when a ReplicaSet is deleted, but a sync that is
  already under way sets them again, and a namesake then waits for pods that are not its own. The real
  engine shows it too.
duration: 30s
runs: 100
replicaSets:
  - {name: web, replicas: 1}
steps:
  - {at: 10s, set: rs/web, replicas: 4}
  - {at: 10s, delete: rs/web}
  - {at: 10s, create: rs/web, replicas: 4}
violates: [no-stall, converges]
