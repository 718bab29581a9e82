apiVersion: simrun/v1
kind: Scenario
name: lost-create-reply
description: >-
  A create takes effect but returns an error. The controller takes back its expectation and, with its pod
  cache a little behind, creates the pod again. Every release from 1.31 to 1.37 does this.
duration: 1m
runs: 20
replicaSets:
  - {name: web, replicas: 2}
steps:
  - {at: 10s, fail: replicaset-controller, verb: create, applied: true}
  - {at: 10s, delay: replicaset-controller/pods, for: 2s}
  - {at: 10s, set: rs/web, replicas: 3}
violates: [no-surplus-pods]
