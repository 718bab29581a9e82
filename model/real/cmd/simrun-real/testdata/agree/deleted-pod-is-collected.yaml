# The dead containers of a deleted pod are collected, though its status has not been written.
apiVersion: simrun/v1
kind: Scenario
seed: 559818884
nodes:
  - {name: node-1, labels: {topology.kubernetes.io/zone: zone-1}}
  - {name: node-2, labels: {topology.kubernetes.io/zone: zone-2}}
  - {name: node-3, labels: {topology.kubernetes.io/zone: zone-1}}
daemonSets: [{name: agent, tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 30}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: agent}}, topologyKey: kubernetes.io/hostname}]}}, minReadySeconds: 5}]
steps:
  - {at: 10s, when: {event: source.read, actor: kubelet/node-1}, partition: node/node-1, for: 7m}
  - {at: 17s, restart: kubelet/node-1, for: 2s}
  - {at: 17.5s, create: node/node-1, labels: {topology.kubernetes.io/zone: zone-1}}
  - {at: 18.6s, set: node/node-1, taints: ['dedicated:NoExecute']}
  - {at: 5m19.6s, restart: kubelet/node-1, for: 5s}
  - {at: 5m20.1s, set: node/node-1, taints: []}
