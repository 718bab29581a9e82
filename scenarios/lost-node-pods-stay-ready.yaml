apiVersion: simrun/v1
kind: Scenario
name: lost-node-pods-stay-ready
description: >-
  The controller manager restarts after it has marked a node unreachable, and before it has marked the node's pods. Its
  next life can take up those pods before it has looked at any node, and then leaves them Ready until they are evicted
  (kubernetes#135205). It happens in every release from 1.31 to 1.37.
duration: 4m
runs: 40
nodes: [{name: node, count: 3}]
deployments:
  - {name: web, replicas: 3, placement: [node-1, node-2, node-3]}
steps:
  - {at: 10s, reboot: node/node-1, for: 3m30s}
  - {when: {event: node.unready}, restart: controller-manager, for: 5s}
  - {at: 3m, expect: deployment/web, ready: 2}
violates: [expect]
