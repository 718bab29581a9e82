# dropped update of a Node
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
steps: [{at: 10s, drop: node-lifecycle-controller/nodes, event: updated}, {at: 11s, set: node/a, labels: {disk: fast}}]
