# From 1.37 a bind is sent four times before its pod backs off.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
deployments: [{name: web, replicas: 1}]
steps: [{at: 5s, fail: scheduler, verb: create, count: 6}, {at: 10s, scale: deployment/web, replicas: 2}]
