# A Node that is made again has the kubelet's labels.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
replicaSets: [{name: web, replicas: 0, nodeSelector: {kubernetes.io/hostname: a}}]
steps: [{at: 1s, delete: node/a}, {at: 2s, create: node/a}, {at: 30s, set: rs/web, replicas: 1}]
