apiVersion: simrun/v1
kind: Scenario
name: rejected-before-cleanup
description: >-
  The kubelet hears of the pod just before a housekeeping tick. If that comes during the GET of the status write,
  the phase need not wait for the status tick.
runs: 100
era: latest
checks: [expect]
nodes: [{name: node-1, sources: [api]}]
steps:
  - {at: 10s, pause: kubelet/node-1/api, for: 5s}
  - {at: 10s, restart: kubelet/node-1, for: 1s}
  - {at: 10s, create: pod/web, node: node-1, nodeSelector: {zone: b}}
  - {at: 17s, expect: pod/web, phase: Failed}
