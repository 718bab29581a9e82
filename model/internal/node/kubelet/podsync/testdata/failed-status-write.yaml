apiVersion: simrun/v1
kind: Scenario
name: failed-status-write
description: A status write that fails holds up no other pod, and is made again.
runs: 10
era: latest
checks: [expect]
pods: [{name: a, node: node-1}, {name: b, node: node-1}]
steps:
  - {at: 9s, fail: kubelet/node-1, verb: patch, resource: pods}
  - {at: 10s, unhealthy: pod/a, for: 30s}
  - {at: 12s, unhealthy: pod/b, for: 30s}
  - {at: 14s, expect: pod/b, apiReady: false}
  - {at: 14s, expect: pod/a, apiReady: false}
