apiVersion: simrun/v1
kind: Scenario
name: killed-as-it-takes-a-pod
description: A fault that the taking of an update triggers comes before the pod's worker acts.
runs: 10
era: latest
checks: [expect]
nodes: [{name: node-1, sources: [api, file]}]
steps:
  - {at: 10s, when: {event: config.taken}, restart: kubelet/node-1, for: 10s}
  - {at: 10s, create: pod/agent, node: node-1, source: file}
  - {at: 15s, expect: node/node-1, pods: 0}
  - {at: 25s, expect: node/node-1, pods: 1}
