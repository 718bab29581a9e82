apiVersion: simrun/v1
kind: Scenario
duration: 11s
nodes: [{name: node, count: 3}]
manifests:
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: agent}
    spec:
      selector: {matchLabels: {app: agent}}
      template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: main, image: v1}]}}
steps:
  - {at: 10s, set: daemonset.apps/agent, spec: {template: {spec: {containers: [{name: main, image: v2}]}}}}
