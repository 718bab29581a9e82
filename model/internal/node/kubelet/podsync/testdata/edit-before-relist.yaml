apiVersion: simrun/v1
kind: Scenario
name: edit-before-relist
description: A container that is replaced before PLEG has seen its crash begins no back-off.
runs: 10
era: latest
checks: [expect]
pods: [{name: web, node: node-1}]
steps:
  - {at: 10s, crash: pod/web}
  - {at: 10s, set: pod/web, image: v2}
  - {at: 20s, crash: pod/web}
  - {at: 25s, expect: pod/web, starts: 3}
