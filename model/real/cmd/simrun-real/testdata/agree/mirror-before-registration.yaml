# A kubelet's first create may be that of a mirror pod.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
steps:
  - {at: 10s, restart: kubelet/a}
  - {at: 11s, create: pod/web, node: a, source: http, extraContainers: [{name: second, image: v2}]}
  - {at: 11.1s, fail: kubelet/a, verb: create}
seed: 961233582
