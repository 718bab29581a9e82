apiVersion: simrun/v1
kind: Scenario
name: first-fetch-after-pause
description: A kubelet that starts during a pause asks for its manifests when that ends.
runs: 10
era: latest
checks: [expect]
nodes: [{name: node-1, sources: [api, http]}]
steps:
  - {at: 10s, pause: kubelet/node-1, for: 20s}
  - {at: 11s, restart: kubelet/node-1}
  - {at: 15s, create: pod/agent, node: node-1, source: http}
  - {at: 35s, expect: pod/agent, running: 1}
