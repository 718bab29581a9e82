apiVersion: simrun/v1
kind: Scenario
duration: 10s
nodes: [{name: node, count: 3}]
deployments: [{name: web, replicas: 3, minReadySeconds: 30, placement: [node-3, node-3, node-3]}]
replicationControllers: [{name: old, replicas: 2, placement: [node-1, node-1]}]
