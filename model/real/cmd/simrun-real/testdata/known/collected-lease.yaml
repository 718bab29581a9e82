# Lease has no owner
apiVersion: simrun/v1
kind: Scenario
nodes: [a, b]
replicaSets: [{name: web, placement: [a]}]
steps: [{at: 10s, delete: node/b}, {at: 5s, when: {event: api.deleted, actor: garbage-collector}, set: rs/web, replicas: 2}]
