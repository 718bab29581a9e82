# A finished pod that the pod cache still has as running is stopped again, hook and all.
apiVersion: simrun/v1
kind: Scenario
seed: 636467530
images: {late: {ready: 15s}, stubborn: {stop: 45s}}
nodes: [{name: node-1, labels: {zone: a}}]
pods:
  - {name: api, node: node-1, hostPort: [8080], nodeSelector: {zone: a}, preStop: 5s, initContainers: [{name: init, image: late}], priorityClassName: system-node-critical}
  - {name: db, node: node-1, image: stubborn, grace: 1m, initContainers: [{name: init, image: late}, {name: sidecar, image: stubborn, startupProbe: {failureThreshold: 6}, readinessProbe: {}, livenessProbe: {}, sidecar: true}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
steps:
  - {at: 10s, create: pod/new-1, node: node-1, image: v2, grace: 5s, readinessProbe: {}, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
  - {at: 10s, when: {event: source.seen, actor: kubelet/node-1}, partition: node/node-1, for: 1m}
  - {at: 10.2s, delete: pod/api}
  - {at: 12.2s, set: node/node-1, labels: {zone: b}}
  - {at: 12.2s, restart: kubelet/node-1, for: 2s}
  - {at: 1m13.2s, partition: node/node-1, for: 30s}
  - {at: 1m15.2s, pause: kubelet/node-1, for: 5s}
  - {at: 2m21.2s, stale: kubelet/node-1/nodes, by: 20s, for: 42s}
