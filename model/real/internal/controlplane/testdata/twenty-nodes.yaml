apiVersion: simrun/v1
kind: Scenario
duration: 10m
nodes: [{name: node, count: 20}]
deployments: [{name: web, replicas: 100}]
steps:
  - {at: 1m, set: deployment/web, image: v2}
  - {at: 2m, restart: kubelet/node-2, for: 7m}
  - {at: 10m, expect: deployment/web, ready: 100, images: {v2: 100}}
