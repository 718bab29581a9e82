apiVersion: simrun/v1
kind: Scenario
description: Only the taint eviction controller hears late of a lost node, so only the eviction is late.
duration: 8m
nodes: [{name: node, count: 2}]
replicaSets: [{name: web, replicas: 1, placement: [node-2]}]
steps:
  - {at: 10s, restart: kubelet/node-2, for: 8m}
  - {at: 10s, delay: taint-eviction-controller/nodes, for: 2m}
  - {at: 70s, expect: rs/web, ready: 0}
