apiVersion: simrun/v1
kind: Scenario
duration: 1m
nodes: [node-1]
steps:
  - at: 5s
    create:
      apiVersion: batch/v1
      kind: Job
      metadata: {name: once}
      spec:
        completions: 3
        parallelism: 2
        template: {metadata: {labels: {app: once}}, spec: {containers: [{name: main, image: v1}], restartPolicy: Never}}
