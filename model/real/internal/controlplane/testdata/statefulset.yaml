apiVersion: simrun/v1
kind: Scenario
duration: 1m
nodes: [{name: node, count: 2}]
manifests:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      replicas: 3
      minReadySeconds: 5
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec:
          containers: [{name: main, image: v1, volumeMounts: [{name: data, mountPath: /data}]}]
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
steps:
  - at: 10s
    set: statefulset.apps/db
    spec: {template: {spec: {containers: [{name: main, image: v2, volumeMounts: [{name: data, mountPath: /data}]}]}}}
