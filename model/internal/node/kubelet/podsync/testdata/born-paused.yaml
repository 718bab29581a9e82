apiVersion: simrun/v1
kind: Scenario
name: born-paused
description: A kubelet that starts during a pause counts its time from the end of that.
runs: 10
era: latest
checks: [expect]
nodes: [node-1]
steps:
  - {at: 10s, pause: kubelet/node-1, for: 20s}
  - {at: 11s, restart: kubelet/node-1}
  - {at: 15s, create: pod/big, node: node-1, nodeSelector: {pool: none}}
  - {at: 39s, expect: pod/big, phase: Pending}
  - {at: 42s, expect: pod/big, phase: Failed, reason: NodeAffinity}
