# The StatefulSet controller lists volume claims again after a disconnect, which can set off a step.
apiVersion: simrun/v1
kind: Scenario
checks: all
seed: 180573552
nodes: [{name: node, count: 3}]
statefulSets: [{name: db, tolerations: [{key: dedicated, operator: Exists, effect: NoExecute, tolerationSeconds: 20}], partition: 1}]
steps:
  - {at: 10s, drop: statefulset-controller/pods}
  - {at: 10s, when: {event: informer.relisted, actor: statefulset-controller}, restart: statefulset-controller}
  - {at: 44s, evict: pod, of: sts/db, pick: newest}
  - {at: 46.6s, disconnect: statefulset-controller/persistentvolumeclaims, for: 5s}
