apiVersion: simrun/v1
kind: Scenario
name: repeated-scan
description: A scan that only repeats the last one is no event.
runs: 10
era: latest
checks: [expect]
nodes: [{name: node-1, sources: [file]}]
pods: [{name: agent, node: node-1, source: file}, {name: other, node: node-1, source: file}]
steps:
  - {at: 10s, delete: pod/other}
  - {at: 20s, stale: kubelet/node-1/file, by: 2m, for: 1m}
  - {at: 20s, restart: kubelet/node-1, for: 1s}
  - {at: 25s, when: {event: source.read}, crash: pod/agent}
  - {at: 75s, expect: pod/agent, starts: 1}
  - {at: 90s, expect: pod/agent, starts: 2}
