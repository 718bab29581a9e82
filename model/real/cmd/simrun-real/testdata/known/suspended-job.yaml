# a Job that is suspended
apiVersion: simrun/v1
kind: Scenario
images: {task: {exits: 1m, stop: 10s}}
jobs: {name: batch, image: task, podReplacementPolicy: Failed}
steps:
  - {at: 10s, delete: pod, of: job/batch}
  - {at: 12s, set: job/batch, suspend: true}
