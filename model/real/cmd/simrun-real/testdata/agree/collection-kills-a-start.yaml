# A collection removes the container that a preempted pod is still starting.
apiVersion: simrun/v1
kind: Scenario
duration: 7m48.6s
seed: 244691588
images: {late: {ready: 15s}, broken: {ready: never}}
nodes: [{name: node, count: 2, cpu: 3, labels: {zone: a}}]
pods:
  - {name: api, node: node-2, cpu: 1, nodeSelector: {zone: a}, restartPolicy: OnFailure}
  - {name: db, node: node-2, image: late, cpu: 1, nodeSelector: {zone: a}}
  - {name: cache, node: node-2, cpu: 1, grace: 1m, startupProbe: {failureThreshold: 6}, readinessProbe: {}, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}, restartPolicy: Never}
steps:
  - {at: 23s, create: pod/new-1, node: node-1, source: file, image: broken, cpu: 2, hostPort: [8080], initContainers: [{name: init, image: late}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
  - {at: 24s, disconnect: kubelet/node-1/file, for: 40s}
  - {at: 24s, delete: pod/new-1}
  - {at: 24s, drop: kubelet/node-1/file, event: added, count: 2}
  - {at: 5m29s, create: pod/new-1, node: node-1, source: file, image: broken, cpu: 2, hostPort: [8080], initContainers: [{name: init, image: late}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
  - {at: 5m29s, when: {event: source.seen, actor: kubelet/node-1, nth: 2}, drop: kubelet/node-1/nodes}
  - {at: 5m30.5s, delete: pod/new-1}
  - {at: 7m35.5s, create: pod/new-2, node: node-1, image: v3, cpu: 3, nodeSelector: {zone: a}, grace: 1m, startupProbe: {failureThreshold: 6}, initContainers: [{name: init, image: late}]}
  - {at: 7m35.5s, when: {event: pod.killed, actor: kubelet/node-1}, restart: kubelet/node-1}
  - {at: 7m35.5s, create: pod/new-3, node: node-1, source: http, image: v3, cpu: 1, grace: 1m, initContainers: [{name: init, image: v1}, {name: sidecar, image: v1, sidecar: true}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
  - {at: 7m36.5s, delete: pod/new-3}
  - {at: 7m36.6s, disconnect: kubelet/node-1/http, for: 2s}
