# a delay of the shared cache reaches every controller
checks: all
replicaSets: [{name: web, replicas: 2}]
steps:
  - {at: 9s, delay: controller-manager/replicasets, for: 20s}
  - {at: 10s, delete: rs/web}
  - {at: 25s, expect: rs/web, running: 2}
  - {at: 40s, expect: rs/web, running: 0}
---
# a delay of one controller's feed reaches no other
replicaSets: [{name: web, replicas: 2}]
steps:
  - {at: 9s, delay: replicaset-controller/pods, for: 20s}
  - {at: 10s, set: rs/web, replicas: 3}
  - {at: 15s, delete: rs/web}
  - {at: 25s, expect: rs/web, created: 1, running: 0}
---
# the collector has been watching all along, so it orphans only the pods that it has seen
checks: [no-wrong-collection]
violates: [no-wrong-collection]
replicaSets: [{name: web, replicas: 1}]
steps:
  - {at: 9s, delay: garbage-collector/pods, for: 10s}
  - {at: 10s, set: rs/web, replicas: 2}
  - {at: 15s, delete: rs/web, cascade: orphan}
---
# a bare pod's foreground deletion has a collector to end it
pods: [{name: web, node: node-1}]
steps:
  - {at: 10s, delete: pod/web, cascade: foreground}
  - {at: 30s, expect: pod/web, exists: false}
---
# a lagging replica can answer the manager's first list only where that is not a consistent one
checks: [no-surplus-pods]
replicaSets: [{name: web, replicas: 2}]
steps:
  - {at: 10s, set: rs/web, replicas: 4}
  - {at: 20s, stale: controller-manager/pods, by: 15s, for: 10s}
  - {at: 20s, restart: controller-manager}
variants:
  - {name: "1.31", era: "1.31", violates: [no-surplus-pods]}
  - {name: "1.32", era: "1.32"}
  - {name: "1.33", era: "1.33", violates: [no-surplus-pods]}
  - {name: "1.34", era: "1.34"}
---
# a workload that must sit beside one declared after it runs at 0s
nodes: [{name: node, count: 2}]
deployments:
  - name: web
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}
  - {name: db, labels: {app: db}}
steps:
  - {at: 100ms, expect: deployment/web, ready: 1}
---
# a delay holds up what a reflector is told, but not its back-off, so it can be told of a refusal late
checks: [caches-converge]
replicaSets: [{name: web, replicas: 1}]
steps:
  - {at: 10s, disconnect: replicaset-controller/replicasets, for: 5s}
  - {at: 10500ms, delay: replicaset-controller/replicasets, for: 10s}
  - {at: 11s, set: rs/web, replicas: 2}
  - {at: 21500ms, expect: rs/web, created: 0}
  - {at: 40s, expect: rs/web, created: 1}
