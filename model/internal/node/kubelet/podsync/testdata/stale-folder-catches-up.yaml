apiVersion: simrun/v1
kind: Scenario
name: stale-folder-catches-up
description: A scan just after the end of a stale fault finds the directory as it is.
runs: 10
era: latest
checks: [expect]
nodes: [{name: node-1, sources: [file]}]
pods: [{name: agent, node: node-1, source: file}]
steps:
  - {at: 10s, delete: pod/agent}
  - {at: 20s, stale: kubelet/node-1/file, by: 1m, for: 20.99s}
  - {at: 20s, restart: kubelet/node-1, for: 1s}
  - {at: 40s, expect: pod/agent, running: 1}
  - {at: 44s, expect: pod/agent, running: 0}
