# A new Node with no taints cancels the evictions that were planned under an earlier one of its name.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
pods: [{name: web, node: a, tolerations: [{key: dedicated, operator: Exists, effect: NoExecute, tolerationSeconds: 20}]}]
steps:
  - {at: 10s, set: node/a, taints: ["dedicated:NoExecute"]}
  - {at: 15s, delete: node/a}
  - {at: 16s, create: node/a}
