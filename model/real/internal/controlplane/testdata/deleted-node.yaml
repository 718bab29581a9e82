apiVersion: simrun/v1
kind: Scenario
duration: 2m
nodes: [{name: node, count: 2}]
replicaSets: [{name: web, replicas: 2, placement: [node-1, node-2]}]
steps:
  - {at: 10s, delete: node/node-2}
