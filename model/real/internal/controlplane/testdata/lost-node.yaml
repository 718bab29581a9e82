apiVersion: simrun/v1
kind: Scenario
duration: 11m
nodes: [{name: node, count: 3}]
deployments: [{name: web, replicas: 3, placement: [node-1, node-2, node-3]}]
steps:
  - {at: 10s, restart: kubelet/node-2, for: 10m}
