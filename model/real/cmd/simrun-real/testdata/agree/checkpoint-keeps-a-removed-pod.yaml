# The checkpoint is not written at a removal, so a static pod that comes back after a restart has its allocation.
apiVersion: simrun/v1
kind: Scenario
seed: 504037506
images: {late: {ready: 15s}}
nodes: [{name: node-1, cpu: 3, labels: {zone: a}}]
pods:
  - {name: db, node: node-1, source: file, cpu: 1, preStop: 5s, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
  - {name: cache, node: node-1, source: file, image: late, cpu: 1, startupProbe: {failureThreshold: 6}, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
steps:
  - {at: 10s, restart: kubelet/node-1, for: 5s}
  - {at: 10s, when: {event: source.read, actor: kubelet/node-1}, corrupt: pod/cache, for: 1m}
  - {at: 1m12.5s, set: node/node-1, labels: {zone: b}}
  - {at: 1m12.5s, restart: kubelet/node-1}
  - {at: 1m18.5s, restart: kubelet/node-1, for: 2s}
  - {at: 3m31.6s, create: pod/new-3, node: node-1, source: file, image: v3, cpu: 1, grace: 5s, startupProbe: {failureThreshold: 6}, livenessProbe: {initialDelaySeconds: 5}, initContainers: [{name: sidecar, image: v1, preStop: 3s, sidecar: true}]}
  - {at: 3m33.6s, delete: pod/new-3}
  - {at: 3m33.7s, restart: kubelet/node-1, for: 5s}
  - {at: 3m35.7s, create: pod/new-4, node: node-1, cpu: 2, readinessProbe: {}, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
