apiVersion: simrun/v1
kind: Scenario
name: job-runs-twice
description: >-
  The Job controller sees a finished pod lose its finalizer before it sees its own update of the Job. The
  success is then in neither count, so it runs the Job again (kubernetes#130103, fixed in 1.33 by #130333).
duration: 1m
runs: 20
checks: [job-runs-once, converges]
jobs:
  - {name: migrate, backoffLimit: 0}
steps:
  - {when: {event: api.updated, actor: job-controller}, after: 100ms, delay: job-controller/jobs, for: 15s}
variants:
  - {name: "1.32", era: "1.32", violates: [job-runs-once]}
  - {name: "1.33", era: "1.33"}
