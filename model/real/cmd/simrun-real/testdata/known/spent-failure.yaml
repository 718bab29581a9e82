# a failure was spent
apiVersion: simrun/v1
kind: Scenario
duration: 3m
nodes: [a]
steps:
  - {at: 10s, restart: kubelet/a}
  - {at: 10s, fail: kubelet/a, verb: list, count: 30}
  - {at: 10500ms, create: pod/web, node: a}
