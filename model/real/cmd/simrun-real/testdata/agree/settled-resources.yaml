# A kubelet has no more to write about a pod of the start, so it uses up no drop.
apiVersion: simrun/v1
kind: Scenario
duration: 2m
nodes: [a]
pods: [{name: db, node: a, cpu: 1}]
replicaSets: [{name: web, replicas: 1}]
steps: [{at: 5s, drop: replicaset-controller/pods, event: updated}]
