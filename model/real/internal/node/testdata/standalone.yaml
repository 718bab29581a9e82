apiVersion: simrun/v1
kind: Scenario
name: standalone
description: With no API source the kubelet runs alone, and scans and fetches as often as the settings say.
settings: {fileCheck: 3s, httpCheck: 3s}
nodes: [{name: node-1, sources: [file, http]}]
pods:
  - {name: agent, node: node-1, source: file}
  - {name: fetched, node: node-1, source: http}
steps:
  - {at: 1s, drop: kubelet/node-1/file, event: updated}
  - {at: 2s, set: pod/agent, image: v2}
  - {at: 2s, set: pod/fetched, image: v2}
  - {at: 25s, expect: pod/agent, images: {v1: 0, v2: 1}}
  - {at: 25s, expect: pod/fetched, images: {v1: 0, v2: 1}}
  - {at: 30s, corrupt: pod/fetched, for: 20s}
  - {at: 55s, expect: pod/fetched, running: 1, starts: 2}
