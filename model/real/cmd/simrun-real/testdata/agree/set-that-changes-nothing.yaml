# A set that changes nothing leaves the generation alone.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
deployments: [{name: web, replicas: 1}]
pods: [{name: db, node: a}]
steps:
  - {at: 5s, when: {event: api.updated, actor: deployment-controller}, crash: pod/db}
  - {at: 10s, set: deployment/web, image: v1}
