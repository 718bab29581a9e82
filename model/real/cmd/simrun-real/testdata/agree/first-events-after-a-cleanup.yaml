# Events of the first relist that follow a cleanup remove an unknown pod's dead containers, so it comes back with no back-off.
apiVersion: simrun/v1
kind: Scenario
duration: 6m32.6s
seed: 741115689
images: {late: {ready: 15s}, failing: {exits: 15s, exitCode: 1}, broken: {ready: never}, task: {exits: 20s}}
nodes: [{name: node-1, cpu: 3, labels: {zone: a}}]
pods: [{name: api, node: node-1, source: file, cpu: 1, readinessProbe: {}, extraContainers: [{name: second, image: late, readinessProbe: {initialDelaySeconds: 5}}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}, restartPolicy: Never}]
steps:
  - {at: 10s, corrupt: pod/api, for: 2s}
  - {at: 10.5s, create: pod/new-1, node: node-1, source: file, image: failing, cpu: 1, preStop: 3s, initContainers: [{name: init, image: v1}]}
  - {at: 10.5s, delete: pod/api}
  - {at: 12.5s, pause: kubelet/node-1/loop, for: 5s}
  - {at: 12.6s, create: pod/new-2, node: node-1, image: broken, cpu: 2, nodeSelector: {zone: a}, priorityClassName: system-node-critical}
  - {at: 20.6s, create: pod/new-3, node: node-1, source: file, image: v2, cpu: 3, readinessProbe: {initialDelaySeconds: 5}, extraContainers: [{name: second, image: broken, readinessProbe: {}}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}, activeDeadline: 20s}
  - {at: 20.6s, restart: kubelet/node-1, for: 5s}
  - {at: 21.6s, delete: pod/new-2, force: true}
  - {at: 22.6s, fail: kubelet/node-1, verb: delete, applied: true}
  - {at: 23.6s, create: pod/new-4, node: node-1, source: file, image: v2, grace: 5s, livenessProbe: {}, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}, restartPolicy: OnFailure}
  - {at: 5m23.6s, create: pod/api, node: node-1, source: file, cpu: 1, readinessProbe: {}, extraContainers: [{name: second, image: late, readinessProbe: {initialDelaySeconds: 5}}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}, restartPolicy: Never}
  - {at: 5m24.6s, delete: pod/api}
  - {at: 5m35.6s, corrupt: pod/new-1, for: 30s}
  - {at: 5m35.6s, create: pod/new-5, node: node-1, source: file, image: v3, cpu: 1, grace: 1m, readinessProbe: {}, livenessProbe: {initialDelaySeconds: 5}}
  - {at: 5m35.6s, create: pod/new-6, node: node-1, source: file, image: v3, cpu: 3, hostPort: [8080], extraContainers: [{name: second, image: broken}]}
  - {at: 5m35.6s, restart: kubelet/node-1}
  - {at: 5m35.6s, delete: pod/new-5}
  - {at: 5m40.6s, stale: kubelet/node-1/nodes, by: 30s, for: 42s}
  - {at: 5m40.6s, restart: kubelet/node-1, for: 2s}
  - {at: 5m40.6s, create: pod/new-7, node: node-1, source: file, image: task, cpu: 2, hostPort: [8080], readinessProbe: {}, livenessProbe: {}, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
  - {at: 5m40.6s, pause: kubelet/node-1/loop, for: 5s}
  - {at: 5m41.6s, delete: pod/new-7}
