apiVersion: simrun/v1
kind: Scenario
name: never-admitted
description: >-
  A pod that is added while it is being stopped as an orphan starts again with no admission. The kubelet then passes
  over its deletion, until its next resync.
runs: 10
era: "1.34"
checks: [expect]
images: {slow: {stop: 45s}}
nodes: [{name: node-1}]
steps:
  - {at: 10s, create: pod/web, node: node-1, image: slow}
  - {at: 20s, stale: kubelet/node-1/api, by: 14s, for: 30s}
  - {at: 20s, restart: kubelet/node-1, for: 1s}
  - {at: 35s, expect: pod/web, starts: 2, running: 1}
  - {at: 51s, delete: pod/web}
  - {at: 85s, expect: pod/web, running: 1}
  - {at: 160s, expect: pod/web, running: 0}
