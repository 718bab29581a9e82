apiVersion: simrun/v1
kind: Scenario
name: fetch-times-out
description: A fetch that is held for 10s is given up, and the next comes a period later.
runs: 10
era: latest
checks: [expect]
nodes: [{name: node-1, sources: [http]}]
steps:
  - {at: 10s, restart: kubelet/node-1}
  - {at: 10s, delay: kubelet/node-1/http, for: 15s}
  - {at: 10.5s, create: pod/agent, node: node-1, source: http}
  - {at: 40s, expect: pod/agent, running: 0}
  - {at: 45s, expect: pod/agent, running: 1}
