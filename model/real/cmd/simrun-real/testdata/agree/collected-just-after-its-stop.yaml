# The collection of containers drifts, and can come between an orphan's stop and the next relist.
apiVersion: simrun/v1
kind: Scenario
seed: 543410434
images: {late: {ready: 15s}, broken: {ready: never}}
nodes: [{name: node-1, sources: [api, http], cpu: 3, labels: {zone: a}}]
pods: [{name: api, node: node-1, image: late, cpu: 1, hostPort: [8080], grace: 5s, readinessProbe: {}, extraContainers: [{name: second, image: v1}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}, restartPolicy: Never}]
steps:
  - {at: 10s, create: pod/new-1, node: node-1, image: v3, cpu: 2, nodeSelector: {zone: a}, grace: 1m, initContainers: [{name: init, image: v1}]}
  - {at: 21.6s, create: pod/new-2, node: node-1, image: broken, cpu: 2, nodeSelector: {zone: a}, priorityClassName: system-node-critical}
  - {at: 27.6s, partition: node/node-1, for: 7m}
  - {at: 27.7s, set: node/node-1, labels: {zone: b}}
  - {at: 27.7s, restart: kubelet/node-1}
