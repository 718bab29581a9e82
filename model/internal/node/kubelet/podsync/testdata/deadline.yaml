apiVersion: simrun/v1
kind: Scenario
name: deadline
description: A pod is failed and stopped at its deadline.
runs: 10
era: latest
checks: [expect]
steps:
  - {at: 10s, create: pod/batch, node: node-1, activeDeadline: 20s}
  - {at: 28s, expect: pod/batch, running: 1}
  - {at: 36s, expect: pod/batch, running: 0, phase: Failed, reason: DeadlineExceeded}
