apiVersion: simrun/v1
kind: Scenario
description: Two rollouts, a Job and a lost node, with nearly every controller at work.
duration: 10m
nodes: [{name: node, count: 3}]
deployments: [{name: web, replicas: 6}]
manifests:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      replicas: 3
      selector: {matchLabels: {app: db}}
      template: {metadata: {labels: {app: db}}, spec: {containers: [{name: main, image: v1}]}}
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: agent}
    spec:
      selector: {matchLabels: {app: agent}}
      template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: main, image: v1}]}}
  - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}}
steps:
  - at: 15s
    create:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: once}
      spec: {completions: 4, parallelism: 2, template: {spec: {containers: [{name: main, image: v1}], restartPolicy: Never}}}
  - {at: 1m, set: deployment/web, image: v2}
  - {at: 1m, set: statefulset.apps/db, spec: {template: {spec: {containers: [{name: main, image: v2}]}}}}
  - {at: 2m, restart: kubelet/node-2, for: 7m}
  - {at: 10m, expect: deployment/web, ready: 6, images: {v2: 6}}
