apiVersion: simrun/v1
kind: Scenario
name: rejected-and-unhealthy
description: A fault in the probes of a pod that never ran gives it no worker, so its deadline still changes its reason.
runs: 10
era: latest
checks: [expect]
nodes: [{name: node-1, cpu: 1}]
steps:
  - {at: 10s, create: pod/web, node: node-1, cpu: 2, activeDeadline: 20s}
  - {at: 15s, unhealthy: pod/web, for: 5s}
  - {at: 25s, expect: pod/web, reason: OutOfcpu}
  - {at: 35s, expect: pod/web, reason: DeadlineExceeded}
