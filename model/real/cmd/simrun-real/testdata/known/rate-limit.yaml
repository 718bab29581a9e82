# 20 requests a second
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
replicaSets: [{name: web, replicas: 0, nodeSelector: {zone: none}}]
steps: [{at: 1s, set: rs/web, replicas: 70}]
