apiVersion: simrun/v1
kind: Scenario
name: mirror-of-another-class
description: The server refuses a status that would change the QoS class of an old mirror pod.
runs: 10
era: latest
checks: [expect]
nodes: [{name: node-1, sources: [api, file], cpu: 1}]
pods: [{name: agent, node: node-1, source: file}]
steps:
  - {at: 10s, set: pod/agent, cpu: 2}
  - {at: 40s, expect: pod/agent, running: 0, phase: Running}
