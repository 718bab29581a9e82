# Each cleanup deletes an orphaned mirror again, and so can block the loop in a partition.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
pods: [{name: agent, node: a, source: file}, {name: web, node: a, source: file}]
steps:
  - {at: 10s, delay: kubelet/a/api, for: 30s}
  - {at: 11s, delete: pod/agent}
  - {at: 20s, partition: node/a, for: 20s}
  - {at: 25s, delete: pod/web}
