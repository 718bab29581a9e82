apiVersion: simrun/v1
kind: Scenario
name: job
description: A Job's container runs for 10s from the start, and then its sidecar is stopped.
duration: 30s
manifests:
  - apiVersion: batch/v1
    kind: Job
    metadata: {name: report}
    spec:
      template:
        spec:
          restartPolicy: Never
          initContainers: [{name: log, image: log, restartPolicy: Always}]
          containers: [{name: c, image: v1}]
