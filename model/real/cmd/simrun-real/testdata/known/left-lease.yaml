# Lease has no owner
apiVersion: simrun/v1
kind: Scenario
nodes: [a, b]
replicaSets: [{name: web, placement: [a]}]
steps: [{at: 10s, disconnect: garbage-collector/nodes, for: 10s}, {at: 11s, delete: node/b}, {at: 12s, create: node/b}]
