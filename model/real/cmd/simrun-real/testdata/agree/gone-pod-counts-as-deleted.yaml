# A StatefulSet's update goes on past a pod that has gone already.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
statefulSets: [{name: db, replicas: 2, maxUnavailable: 2}]
steps:
  - {at: 9s, delay: statefulset-controller/pods, for: 20s}
  - {at: 10s, delete: pod/db-1, force: true}
  - {at: 11s, set: sts/db, image: v2}
