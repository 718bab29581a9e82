# A kubelet has asked for its Node before a pause that follows its start.
apiVersion: simrun/v1
kind: Scenario
seed: 939239292
nodes: [{name: node, count: 2, cpu: 3}]
steps:
  - {at: 3m13.5s, restart: kubelet/node-1}
  - {at: 3m13.5s, when: {event: process.started, actor: kubelet/node-1, nth: 2}, pause: kubelet/node-1, for: 20s}
  - {at: 3m31.2s, create: pod/new-1, node: node-1, image: v2, cpu: 1, grace: 5s, livenessProbe: {}}
  - {at: 8m36.2s, when: {event: process.started, actor: kubelet/node-1}, after: 1s, disconnect: kubelet/node-1/nodes, for: 1m}
  - {at: 8m41.3s, restart: kubelet/node-1}
  - {at: 8m42.3s, delete: pod/new-1}
