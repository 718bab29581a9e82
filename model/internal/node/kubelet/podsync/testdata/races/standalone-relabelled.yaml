apiVersion: simrun/v1
kind: Scenario
name: standalone-relabelled
description: The stand-in for a standalone kubelet's Node stays out of its zone's health when its labels are set.
runs: 20
era: latest
checks: [expect]
nodes: [{name: node-1, sources: [file]}, node-2]
pods: [{name: web, node: node-2}]
steps:
  - {at: 10s, set: node/node-1, labels: {zone: b}}
  - {at: 10s, partition: node/node-2, for: 7m}
  - {at: 8m, expect: pod/web, running: 1}
