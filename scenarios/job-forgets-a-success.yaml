apiVersion: simrun/v1
kind: Scenario
name: job-forgets-a-success
description: >-
  The fix for a Job that runs twice covers only its last pod. Before that, a lagging cache of Jobs still hides
  successes, and spare pods are made. From 1.36 a sync waits until the cache has its own writes (#137210).
duration: 1m
runs: 20
checks: [job-runs-once, converges]
jobs:
  - {name: batch, completions: 3, parallelism: 2}
steps:
  - {when: {event: api.updated, actor: job-controller}, after: 100ms, delay: job-controller/jobs, for: 15s}
variants:
  - {name: "1.35", era: "1.35", violates: [job-runs-once]}
  - {name: "1.36", era: "1.36"}
