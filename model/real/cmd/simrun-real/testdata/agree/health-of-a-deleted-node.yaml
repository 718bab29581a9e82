# A Node that is made again is judged from the last renewal of its namesake.
apiVersion: simrun/v1
kind: Scenario
seed: 311090925
images: {late: {ready: 15s}}
nodes:
  - {name: node-1, labels: {topology.kubernetes.io/zone: zone-1}}
  - {name: node-2, labels: {topology.kubernetes.io/zone: zone-2}}
  - {name: node-3, labels: {topology.kubernetes.io/zone: zone-1}}
deployments: [{name: web, replicas: 4, image: late, readinessProbe: {}, tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 30}], maxSurge: 0, maxUnavailable: 2}]
steps:
  - {at: 10s, delete: node/node-2}
  - {at: 12s, partition: node/node-2, for: 7m}
  - {at: 42.5s, create: node/node-2, labels: {topology.kubernetes.io/zone: zone-2}}
