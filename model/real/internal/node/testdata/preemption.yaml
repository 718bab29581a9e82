apiVersion: simrun/v1
kind: Scenario
name: preemption
description: A static pod is critical, so it rightly takes an ordinary pod's place.
nodes: [{name: node-1, cpu: 2}]
pods: [{name: web, node: node-1, cpu: 1500m}]
steps:
  - {at: 10s, create: pod/agent, node: node-1, source: file, cpu: 1}
  - {at: 30s, expect: pod/agent, running: 1}
  - {at: 30s, expect: pod/web, running: 0}
