# a drop of a pod's update
apiVersion: simrun/v1
kind: Scenario
duration: 1m
nodes: [a]
pods: [{name: web, node: a, cpu: 1}]
steps:
  - {at: 9s, pause: kubelet/a/loop, for: 5s}
  - {at: 10s, set: pod/web, cpu: 500m}
  - {at: 11s, drop: kubelet/a/api, event: updated, count: 2}
  - {at: 11s, delete: pod/web}
