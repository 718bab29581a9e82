# A cleanup asks whether a pod is still stopping only when it comes to its mirror.
apiVersion: simrun/v1
kind: Scenario
images: {slow: {stop: 20s}}
nodes: [a]
pods: [{name: agent, node: a, source: file}, {name: web, node: a, source: file, image: slow}, {name: db, node: a, source: file}]
steps:
  - {at: 10s, partition: node/a, for: 3m}
  - {at: 11s, delete: pod/web}
  - {at: 11s, delete: pod/agent}
  - {at: 20s, delete: pod/db}
