apiVersion: simrun/v1
kind: Scenario
name: resize
description: A pod is resized in place, and is as wanted afterwards as before.
nodes: [{name: node-1, cpu: 2}]
pods: [{name: web, node: node-1, cpu: 500m}]
steps:
  - {at: 5s, set: pod/web, cpu: 1500m}
  - {at: 20s, create: pod/late, node: node-1, cpu: 1}
  - {at: 40s, expect: pod/web, running: 1, starts: 1}
  - {at: 40s, expect: pod/late, running: 0}
