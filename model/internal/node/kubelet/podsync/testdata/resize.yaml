apiVersion: simrun/v1
kind: Scenario
name: resize
description: A resize restarts nothing. One that does not fit waits for room, and takes none meanwhile.
runs: 10
era: latest
checks: [expect]
nodes: [{name: node-1, cpu: 3}]
pods: [{name: web, node: node-1, cpu: 1}, {name: other, node: node-1, cpu: 1}]
steps:
  - {at: 10s, set: pod/web, cpu: 2500m}
  - {at: 12s, create: pod/fits, node: node-1, cpu: 500m}
  - {at: 18s, expect: pod/fits, running: 1}
  - {at: 20s, delete: pod/other}
  - {at: 30s, create: pod/late, node: node-1, cpu: 500m}
  - {at: 35s, expect: pod/late, phase: Failed, reason: OutOfcpu}
  - {at: 35s, expect: pod/web, running: 1, starts: 1}
