# A Job's deadline counts from 0s, however long the other pods took to start before that.
apiVersion: simrun/v1
kind: Scenario
images: {task: {exits: 5s}}
jobs: {name: batch, image: task, activeDeadlineSeconds: 15}
statefulSets: {name: db, replicas: 3, readinessProbe: {initialDelaySeconds: 10}}
