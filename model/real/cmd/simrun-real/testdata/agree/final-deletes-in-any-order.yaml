# Pods that finish in one batch of statuses are deleted in any order, which decides whose successor is the older.
apiVersion: simrun/v1
kind: Scenario
seed: 791911098
images: {late: {ready: 15s}}
nodes: [{name: node, count: 3}]
statefulSets: [{name: db, replicas: 3, image: late, livenessProbe: {initialDelaySeconds: 5}, extraContainers: [{name: second, image: v1, readinessProbe: {}}], updateStrategy: OnDelete, podManagementPolicy: Parallel}]
steps:
  - {at: 10s, evict: pod, of: sts/db, pick: newest}
  - {at: 11.1s, evict: pod, of: sts/db, pick: newest}
  - {at: 2m11.6s, drain: node/*, timeout: 1m}
  - {at: 2m12.6s, restart: kubelet/node-3, for: 2s}
  - {at: 2m11.6s, when: {event: source.read, actor: kubelet/node-3, nth: 2}, after: 1s, partition: node/node-3, for: 20s}
  - {at: 5m20.7s, evict: pod, of: sts/db}
  - {at: 5m20.7s, evict: pod, of: sts/db}
