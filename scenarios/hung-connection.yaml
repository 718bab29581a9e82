apiVersion: simrun/v1
kind: Scenario
name: hung-connection
description: >-
  A healthy node's connection to the API server hangs for the 15 minutes that TCP takes to give up, and its pods are
  evicted (kubernetes#48638). Since 2018 a kubelet drops its connections when heartbeats fail (kubernetes#63492), so in
  every release from 1.31 to 1.37 it takes a path that stays dead for new connections too.
runs: 20
nodes: [{name: node, count: 3}]
deployments:
  - {name: web, replicas: 3, placement: [node-1, node-2, node-3]}
steps:
  - {at: 10s, partition: node/node-1, for: 15m}
  - {at: 5m, expect: deployment/web, running: 3, ready: 2, evicted: 0}
  - {at: 7m, expect: deployment/web, running: 4, ready: 3, evicted: 1}
  - {at: 17m, expect: deployment/web, running: 3, ready: 3, terminating: 0}
  - {at: 17m, expect: node/node-1, ready: true, pods: 0}
