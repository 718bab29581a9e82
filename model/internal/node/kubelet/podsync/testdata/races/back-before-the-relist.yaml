apiVersion: simrun/v1
kind: Scenario
name: back-before-the-relist
description: >-
  A static pod comes back just after its dead container has been collected. The pod cache may still have that,
  and the pod then counts as finished until the kubelet restarts.
runs: 100
era: latest
checks: [expect]
nodes: [{name: node-1, sources: [api, file]}]
pods: [{name: agent, node: node-1, source: file, restartPolicy: Never}]
steps:
  - {at: 1s, restart: kubelet/node-1, for: 1s}
  - {at: 10s, delete: pod/agent}
  - {at: 62.4s, create: pod/agent, node: node-1, source: file, restartPolicy: Never}
  - {at: 69s, expect: pod/agent, running: 0}
  - {at: 70s, restart: kubelet/node-1}
  - {at: 80s, expect: pod/agent, running: 1}
