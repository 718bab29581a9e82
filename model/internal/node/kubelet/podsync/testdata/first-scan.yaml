apiVersion: simrun/v1
kind: Scenario
name: first-scan
description: A kubelet reads its directory as it starts, before a fault that its start triggers.
runs: 10
era: latest
checks: [expect]
nodes: [{name: node-1, sources: [file]}]
pods: [{name: agent, node: node-1, source: file}]
steps:
  - {at: 10s, when: {event: process.started}, corrupt: pod/agent, for: 1m}
  - {at: 10s, restart: kubelet/node-1, for: 1s}
  - {at: 30s, expect: pod/agent, running: 1}
  - {at: 35s, expect: pod/agent, running: 0}
