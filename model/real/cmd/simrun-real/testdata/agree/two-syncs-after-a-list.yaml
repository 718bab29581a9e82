# A list can bring two syncs, and the retry of the second takes the place of a later one.
apiVersion: simrun/v1
kind: Scenario
seed: 762851855
nodes: [{name: node-1}]
replicaSets: [{name: web, replicas: 8}]
steps:
  - {at: 12.6s, set: rs/web, replicas: 2}
  - {at: 14.6s, disconnect: replicaset-controller/pods, for: 4m}
  - {at: 1m15.1s, set: rs/web, replicas: 5}
  - {at: 1m20.6s, delete: pod, of: rs/web, pick: newest, force: true}
  - {at: 1m53.6s, set: rs/web, replicas: 7}
  - {at: 2m8.6s, set: rs/web, replicas: 8}
