# A kubelet's tick moves DisruptionTarget ahead of its own conditions, and that write makes up for a dropped update.
apiVersion: simrun/v1
kind: Scenario
seed: 341294370
images: {late: {ready: 15s}}
nodes:
  - {name: node-1, labels: {topology.kubernetes.io/zone: zone-1}}
  - {name: node-2, labels: {topology.kubernetes.io/zone: zone-2}}
  - {name: node-3, labels: {topology.kubernetes.io/zone: zone-1}}
statefulSets: [{name: db, replicas: 3, grace: 1m, extraContainers: [{name: second, image: late}], updateStrategy: OnDelete, podManagementPolicy: Parallel}]
steps:
  - {at: 10s, drain: node/node-3, timeout: 1m}
  - {at: 10s, when: {event: source.read, actor: kubelet/node-3}, drop: kubelet/node-3/api, event: updated}
