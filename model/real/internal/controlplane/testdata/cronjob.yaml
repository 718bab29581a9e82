apiVersion: simrun/v1
kind: Scenario
duration: 3m
nodes: [node-1]
manifests:
  - apiVersion: batch/v1
    kind: CronJob
    metadata: {name: tick}
    spec:
      schedule: "* * * * *"
      jobTemplate:
        spec:
          template: {metadata: {labels: {app: tick}}, spec: {containers: [{name: main, image: v1}], restartPolicy: Never}}
