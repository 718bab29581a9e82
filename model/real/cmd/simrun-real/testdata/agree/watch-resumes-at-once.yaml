# A watch whose stream ends with no error is opened again with no back-off.
apiVersion: simrun/v1
kind: Scenario
seed: 1048807153
nodes: [{name: node, count: 2}]
replicaSets: [{name: web, replicas: 8}]
steps:
  - {at: 2m22.5s, outage: apiserver, for: 2s}
  - {at: 3m24s, delay: kubelet/node-1/api, for: 40s}
  - {at: 3m24s, set: rs/web, replicas: 1}
  - {at: 3m24s, outage: apiserver, for: 10s}
