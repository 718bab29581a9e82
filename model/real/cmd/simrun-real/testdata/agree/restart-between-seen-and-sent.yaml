# A step that source.seen sets off comes before the merge's first send.
apiVersion: simrun/v1
kind: Scenario
seed: 1024157588
nodes: [{name: node, count: 2, cpu: 3, labels: {zone: a}}]
pods: [{name: cache, node: node-2, source: file, cpu: 1, grace: 5s, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}]
steps:
  - {at: 10s, reboot: node/node-2, for: 30s}
  - {at: 32.1s, when: {event: source.seen, actor: kubelet/node-2}, restart: kubelet/node-2, for: 2s}
  - {at: 32.1s, when: {event: config.sent, actor: kubelet/node-2, nth: 2}, reboot: node/node-2, for: 10s}
