# Events that reach the kubelet together are all read, though the first sets off a fault.
apiVersion: simrun/v1
kind: Scenario
seed: 695716847
nodes:
  - {name: node-1, labels: {topology.kubernetes.io/zone: zone-1}}
  - {name: node-2, labels: {topology.kubernetes.io/zone: zone-2}}
  - {name: node-3, labels: {topology.kubernetes.io/zone: zone-1}}
statefulSets: [{name: db, replicas: 3, tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 30}], maxUnavailable: 2, podManagementPolicy: Parallel}]
steps:
  - {at: 10s, delay: kubelet/node-2/api, for: 2m}
  - {at: 11s, delete: pod, of: sts/db, pick: newest}
  - {at: 11s, delete: pod, of: sts/db, pick: newest}
  - {at: 10s, when: {event: source.read, actor: kubelet/node-2}, disconnect: kubelet/node-2/api, for: 30s}
