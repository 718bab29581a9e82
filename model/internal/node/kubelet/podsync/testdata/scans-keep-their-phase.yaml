apiVersion: simrun/v1
kind: Scenario
name: scans-keep-their-phase
description: A pause of the kubelet puts off one scan, and not the next.
runs: 10
era: latest
checks: [expect]
pods: [{name: agent, node: node-1, source: file}, {name: other, node: node-1, source: file}]
steps:
  - {at: 4s, restart: kubelet/node-1}
  - {at: 9s, drop: kubelet/node-1/file, event: deleted, count: 2}
  - {at: 10s, delete: pod/other}
  - {at: 20s, pause: kubelet/node-1, for: 15s}
  - {at: 40s, delete: pod/agent}
  - {at: 44s, expect: pod/agent, running: 1}
  - {at: 48s, expect: pod/agent, running: 0}
