apiVersion: simrun/v1
kind: Scenario
name: mirror-request-cancelled
description: The removal of a static pod ends its worker's wait for a mirror pod. The sync goes on, and then the pod is stopped.
runs: 10
era: latest
checks: [expect]
nodes: [{name: node-1, sources: [api, file]}]
steps:
  - {at: 10s, partition: node/node-1, for: 30s}
  - {at: 11s, create: pod/agent, node: node-1, source: file}
  - {at: 14s, expect: pod/agent, starts: 0}
  - {at: 15s, delete: pod/agent}
  - {at: 25s, expect: pod/agent, starts: 1, running: 0}
