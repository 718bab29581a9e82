# An orphan's worker that is given the pod before it begins stops it as any other.
apiVersion: simrun/v1
kind: Scenario
seed: 971220135
images: {stubborn: {stop: 45s}, broken: {ready: never}}
nodes: [{name: node-1, labels: {zone: a}}]
pods:
  - {name: api, node: node-1, grace: 1m, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
  - {name: db, node: node-1, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}, restartPolicy: OnFailure}
  - {name: cache, node: node-1, image: stubborn, nodeSelector: {zone: a}, grace: 1m, readinessProbe: {initialDelaySeconds: 5}}
  - {name: agent, node: node-1, image: stubborn, nodeSelector: {zone: a}, livenessProbe: {initialDelaySeconds: 5}, restartPolicy: Never}
steps:
  - {at: 10s, disconnect: kubelet/node-1/api, for: 2s}
  - {at: 12s, delete: pod/api}
  - {at: 12s, create: pod/new-1, node: node-1, image: stubborn, readinessProbe: {}, livenessProbe: {}, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
  - {at: 14s, restart: kubelet/node-1}
  - {at: 5m15s, create: pod/new-2, node: node-1, image: broken, hostPort: [8080], grace: 1m, startupProbe: {failureThreshold: 6}, readinessProbe: {}, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
  - {at: 5m15s, when: {event: source.read, actor: kubelet/node-1, nth: 2}, after: 10ms, pause: kubelet/node-1/loop, for: 5s}
  - {at: 5m16.5s, set: node/node-1, labels: {zone: b}}
  - {at: 5m16.5s, restart: kubelet/node-1}
