# A batch of statuses that was held up writes them as they were at its start.
apiVersion: simrun/v1
kind: Scenario
seed: 701644077
nodes: [{name: node, count: 3}]
statefulSets: [{name: db, replicas: 3, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1, node-2]}]}]}}}, minReadySeconds: 5, podManagementPolicy: Parallel}]
steps:
  - {at: 17.5s, when: {event: source.seen, actor: kubelet/node-1}, partition: node/node-1, for: 1m10s}
  - {at: 27.1s, restart: kubelet/node-1, for: 2s}
  - {at: 27.7s, set: node/node-1, taints: ['dedicated:NoExecute']}
