# An http reading that repeats the last good one is no event, though a manifest was written again meanwhile.
apiVersion: simrun/v1
kind: Scenario
seed: 828582523
images: {stubborn: {stop: 45s}, broken: {ready: never}, task: {exits: 20s}}
nodes: [{name: node, count: 2, cpu: 3, labels: {zone: a}}]
pods: [{name: api, node: node-1, source: http, image: stubborn, cpu: 1, readinessProbe: {}, livenessProbe: {initialDelaySeconds: 5}, initContainers: [{name: init, image: v1}, {name: sidecar, image: v1, livenessProbe: {}, preStop: 3s, sidecar: true}], extraContainers: [{name: second, image: v1, livenessProbe: {}}], restartPolicy: Never}]
steps:
  - {at: 10s, corrupt: pod/api, for: 30s}
  - {at: 15s, create: pod/new-1, node: node-1, source: http, image: broken, cpu: 1, hostPort: [8080], grace: 1m, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
  - {at: 10s, when: {event: source.read, actor: kubelet/node-1}, after: 10ms, restart: kubelet/node-1, for: 2s}
  - {at: 15.2s, delete: pod/new-1}
  - {at: 20.2s, set: pod/api, image: stubborn}
  - {at: 3m20.2s, restart: kubelet/node-1}
  - {at: 3m20.3s, create: pod/new-2, node: node-1, source: http, image: task, hostPort: [8080], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
  - {at: 3m22.3s, reboot: node/node-1, for: 20s}
