# A pause that follows a kubelet's start makes its first fetch time out.
apiVersion: simrun/v1
kind: Scenario
seed: 1001781806
images: {late: {ready: 15s}}
nodes: [{name: node, count: 2, cpu: 3, labels: {zone: a}}]
pods: [{name: api, node: node-2, image: late, cpu: 1, readinessProbe: {initialDelaySeconds: 5}, livenessProbe: {}, preStop: 5s, initContainers: [{name: init, image: late}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}]
steps:
  - {at: 10s, restart: kubelet/node-2}
  - {at: 11s, create: pod/new-1, node: node-2, source: http, image: v3}
  - {at: 10s, when: {event: process.started, actor: kubelet/node-2, nth: 2}, pause: kubelet/node-2, for: 4m}
  - {at: 1m14s, set: node/node-2, labels: {zone: b}}
  - {at: 1m14s, restart: kubelet/node-2, for: 5s}
