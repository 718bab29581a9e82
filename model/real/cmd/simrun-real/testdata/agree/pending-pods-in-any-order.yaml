# Pods that are woken together are tried in any order.
apiVersion: simrun/v1
kind: Scenario
seed: 608002566
nodes:
  - {name: node-1, labels: {topology.kubernetes.io/zone: zone-1}}
  - {name: node-2, labels: {topology.kubernetes.io/zone: zone-2}}
  - {name: node-3, labels: {topology.kubernetes.io/zone: zone-1}}
statefulSets: [{name: db, replicas: 3, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: db}}, topologyKey: kubernetes.io/hostname}]}}, podManagementPolicy: Parallel}]
steps:
  - {at: 10s, pause: controller-manager/nodes, for: 1m30s}
  - {at: 12s, set: sts/db, replicas: 6}
  - {at: 12s, drain: node/*, timeout: 1m}
