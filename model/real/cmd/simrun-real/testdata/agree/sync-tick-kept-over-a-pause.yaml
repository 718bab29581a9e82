# A kubelet that resumes has a sync tick waiting, which can come before a removal.
apiVersion: simrun/v1
kind: Scenario
seed: 466550925
nodes:
  - {name: node-1, cpu: 3, labels: {zone: a}}
  - {name: node-2, sources: [http], cpu: 3, labels: {zone: a}}
pods: [{name: db, node: node-1, source: file, cpu: 1}]
steps:
  - {at: 10m17.1s, set: pod/db, image: v3}
  - {at: 10m22.1s, pause: kubelet/node-1, for: 1m}
  - {at: 10m24.1s, delete: pod/db}
