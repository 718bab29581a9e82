# An uncordon wakes pending pods before its taint is off, so any of them can take the node.
apiVersion: simrun/v1
kind: Scenario
nodes: [a, b]
statefulSets:
  - name: db
    replicas: 1
    placement: [a]
    podManagementPolicy: Parallel
    affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: db}}, topologyKey: kubernetes.io/hostname}]}}
steps:
  - {at: 1s, set: node/b, unschedulable: true}
  - {at: 2s, set: sts/db, replicas: 2}
  - {at: 3s, set: sts/db, replicas: 3}
  - {at: 4s, set: sts/db, replicas: 4}
  - {at: 30s, set: node/b, unschedulable: false}
