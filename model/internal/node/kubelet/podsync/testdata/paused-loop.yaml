apiVersion: simrun/v1
kind: Scenario
name: paused-loop
description: An exit reaches the API only through the sync loop.
runs: 10
era: latest
checks: [expect]
pods: [{name: web, node: node-1}]
steps:
  - {at: 9s, pause: kubelet/node-1/loop, for: 21s}
  - {at: 10s, crash: pod/web}
  - {at: 29s, expect: pod/web, running: 0, apiReady: true}
  - {at: 38s, expect: pod/web, running: 1, starts: 2}
