apiVersion: simrun/v1
kind: Scenario
name: mirror-of-the-update
description: >-
  A sync goes by the mirror pod that came with its update. So it can ask for one that has arrived since,
  and be stuck in that request when a container exits.
runs: 100
era: latest
checks: [expect]
nodes: [{name: node-1, sources: [api, file]}]
pods: [{name: agent, node: node-1, source: file}]
steps:
  - {at: 10s, restart: kubelet/node-1, for: 1s}
  - {at: 10s, when: {event: gate.opened}, partition: node/node-1, for: 25s}
  - {at: 16s, crash: pod/agent}
  - {at: 25s, expect: pod/agent, running: 0}
