apiVersion: simrun/v1
kind: Scenario
name: victim-has-finished
description: A preemption waits one and a half graces for a victim whose worker finished while another was stopping.
runs: 10
era: latest
checks: [expect]
images: {slow: {stop: 20s}, brief: {stop: 10s}}
nodes: [{name: node-1, cpu: 3}]
pods: [{name: big, node: node-1, cpu: 2, image: slow}, {name: small, node: node-1, cpu: 1, image: brief}]
steps:
  - {at: 9s, delete: pod/small}
  - {at: 10s, create: pod/critical, node: node-1, cpu: 3, priorityClassName: system-node-critical}
  - {at: 74s, expect: pod/critical, running: 0}
  - {at: 80s, expect: pod/critical, running: 1}
