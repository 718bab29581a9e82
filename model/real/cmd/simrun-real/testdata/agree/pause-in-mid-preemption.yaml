# A handler that has begun runs on through a pause of the loop.
apiVersion: simrun/v1
kind: Scenario
nodes: [{name: a, cpu: 2}]
pods: [{name: web, node: a, cpu: 1}]
steps:
  - {at: 10s, create: pod/agent, node: a, source: file, cpu: 2}
  - {at: 10.1s, pause: kubelet/a/loop, for: 20s}
