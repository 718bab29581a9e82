apiVersion: simrun/v1
kind: Scenario
name: streamed-list-times-out
description: A streamed list that times out is sent again after a second, with no back-off.
runs: 10
era: latest
checks: [expect]
nodes: [node-1]
steps:
  - {at: 10s, partition: node/node-1, for: 200.1s}
  - {at: 10s, restart: kubelet/node-1, for: 1s}
  - {at: 100s, create: pod/web, node: node-1}
  - {at: 212.5s, expect: pod/web, starts: 0}
  - {at: 215s, expect: pod/web, starts: 1}
