# The pods of a deleted Node are collected in any order.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
pods: [{name: api, node: a}, {name: db, node: a}, {name: web, node: a}]
steps:
  - {at: 10s, delete: node/a}
  - {at: 10s, when: {event: api.deleted, actor: pod-garbage-collector}, pause: pod-garbage-collector, for: 30s}
