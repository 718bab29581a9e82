apiVersion: simrun/v1
kind: Scenario
settings: {settle: 10s}
nodes: [node-1]
manifests:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      selector: {matchLabels: {app: db}}
      template: {metadata: {labels: {app: db}}, spec: {priorityClassName: missing, containers: [{name: main, image: v1}]}}
