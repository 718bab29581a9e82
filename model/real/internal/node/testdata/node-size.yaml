apiVersion: simrun/v1
kind: Scenario
name: node-size
description: A node holds what it is declared to hold, to the millicore, and what a step makes it hold.
duration: 8m
nodes:
  - {name: node-1, cpu: 1500m}
  - {name: node-2}
  - {name: node-3, maxPods: 1}
pods:
  - {name: first, node: node-1, cpu: 1500m}
  - {name: vast, node: node-2, cpu: 900, memory: 9Ti}
  - {name: only, node: node-3}
steps:
  - {at: 5s, create: pod/second, node: node-1, cpu: 1m}
  - {at: 5s, create: pod/surplus, node: node-3}
  - {at: 10s, set: node/node-1, cpu: 2}
  - {at: 10s, set: node/node-3, maxPods: 2}
  - {at: 1m, restart: kubelet/node-1}
  - {at: 7m, create: pod/third, node: node-1, cpu: 500m}
  - {at: 7m, create: pod/another, node: node-3}
  - {at: 450s, expect: pod/second, running: 0}
  - {at: 450s, expect: pod/surplus, running: 0}
  - {at: 450s, expect: pod/third, running: 1}
  - {at: 450s, expect: pod/another, running: 1}
  - {at: 450s, expect: pod/vast, running: 1}
