apiVersion: simrun/v1
kind: Scenario
name: init-and-sidecar
description: Init containers run first and once. A sidecar stops after the app.
runs: 10
era: latest
checks: [expect]
images: {setup: {ready: 10s}, slow: {stop: 5s}}
steps:
  - {at: 10s, create: pod/web, node: node-1, image: slow, initContainers: [{name: proxy, image: slow, sidecar: true}, {name: setup, image: setup}]}
  - {at: 20s, expect: pod/web, phase: Pending, running: 0}
  - {at: 35s, expect: pod/web, apiReady: true, starts: 1}
  - {at: 36s, restart: kubelet/node-1}
  - {at: 36s, always: pod/web, apiReady: true, starts: 1, for: 14s}
  - {at: 50s, delete: pod/web}
  - {at: 59s, expect: pod/web, exists: true}
  - {at: 63s, expect: pod/web, exists: false}
