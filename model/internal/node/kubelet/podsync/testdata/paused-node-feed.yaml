apiVersion: simrun/v1
kind: Scenario
name: paused-node-feed
description: A new kubelet takes no pod from the API until its informer has its Node.
runs: 10
era: latest
checks: [expect]
nodes: [node-1]
steps:
  - {at: 10s, restart: kubelet/node-1}
  - {at: 10s, pause: kubelet/node-1/nodes, for: 20s}
  - {at: 12s, create: pod/web, node: node-1}
  - {at: 29s, expect: pod/web, running: 0}
  - {at: 36s, expect: pod/web, running: 1}
