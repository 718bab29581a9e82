apiVersion: simrun/v1
kind: Scenario
name: back-off
description: The first restart is at once and the next waits 10s. A new image, or a new kubelet, waits for nothing.
runs: 10
era: latest
checks: [expect]
pods: [{name: edited, node: node-1}, {name: forgotten, node: node-1}]
steps:
  - {at: 10s, crash: pod/edited}
  - {at: 10s, crash: pod/forgotten}
  - {at: 15s, expect: pod/edited, starts: 2}
  - {at: 20s, crash: pod/edited}
  - {at: 20s, crash: pod/forgotten}
  - {at: 22s, set: pod/edited, image: v2}
  - {at: 26s, expect: pod/edited, starts: 3}
  - {at: 26s, expect: pod/forgotten, starts: 2}
  - {at: 26s, restart: kubelet/node-1, for: 100ms}
  - {at: 29.9s, expect: pod/forgotten, starts: 3}
