apiVersion: simrun/v1
kind: Scenario
name: unread-manifest-removed
description: The removal of a manifest that was never read is no event, so it brings back no pod.
runs: 10
era: latest
checks: [expect]
nodes: [{name: node-1, sources: [file]}]
pods: [{name: agent, node: node-1, source: file}]
steps:
  - {at: 10s, drop: kubelet/node-1/file, event: deleted}
  - {at: 10s, delete: pod/agent}
  - {at: 40s, drop: kubelet/node-1/file, event: added}
  - {at: 40s, create: pod/other, node: node-1, source: file}
  - {at: 40.01s, delete: pod/other}
  - {at: 40s, always: pod/agent, running: 0, for: 20s}
