apiVersion: simrun/v1
kind: Scenario
name: rejections-in-map-order
description: A batch of statuses is written in map order, so the oldest rejected pod's may be the one that follows the first cleanup.
runs: 100
era: latest
checks: [expect]
nodes: [{name: node-1, cpu: 1}]
steps:
  - {at: 10s, pause: kubelet/node-1/api, for: 5s}
  - {at: 10s, restart: kubelet/node-1, for: 1s}
  - {at: 10s, create: pod/a, node: node-1, cpu: 2}
  - {at: 11s, create: pod/b, node: node-1, cpu: 2}
  - {at: 11s, create: pod/c, node: node-1, cpu: 2}
  - {at: 11s, create: pod/d, node: node-1, cpu: 2}
  - {at: 17s, expect: pod/a, phase: Failed}
  - {at: 17s, expect: pod/d, phase: Pending}
