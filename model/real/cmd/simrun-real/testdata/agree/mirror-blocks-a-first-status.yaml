# The mirror of a finished static pod keeps its successor from having a first status, so the deadline counts afresh.
apiVersion: simrun/v1
kind: Scenario
seed: 365469000
images: {task: {exits: 20s}}
nodes: [{name: node-1, labels: {zone: a}}]
steps:
  - {at: 12.5s, create: pod/new-2, node: node-1, source: file, image: task, hostPort: [8080], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}, restartPolicy: OnFailure, activeDeadline: 1m}
  - {at: 1m19.5s, set: pod/new-2, grace: 10s}
