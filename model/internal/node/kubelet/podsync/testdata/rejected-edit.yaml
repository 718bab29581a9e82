apiVersion: simrun/v1
kind: Scenario
name: rejected-edit
description: The rejection of an edited static pod reaches the old mirror pod at the status tick.
runs: 10
era: latest
checks: [expect]
nodes: [{name: node-1, cpu: 2}]
pods: [{name: agent, node: node-1, source: file, cpu: 1}]
steps:
  - {at: 10s, set: pod/agent, cpu: 3}
  - {at: 25s, expect: pod/agent, running: 0, phase: Failed}
