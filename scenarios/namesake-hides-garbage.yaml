apiVersion: simrun/v1
kind: Scenario
name: namesake-hides-garbage
description: >-
  A ReplicaSet is deleted and made again while the controller manager's watch is broken. The next list shows an
  update, so the garbage collector never learns that the first has gone, and its pods run on until the manager
  restarts. Every release from 1.31 to 1.37 does this.
duration: 2m
runs: 20
replicaSets:
  - {name: web, replicas: 2}
steps:
  - {at: 10s, disconnect: controller-manager/replicasets, for: 5s}
  - {at: 11s, delete: rs/web}
  - {at: 12s, create: rs/web, replicas: 2}
violates: [converges]
