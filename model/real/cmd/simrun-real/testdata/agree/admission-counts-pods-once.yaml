# The other pods are counted before admission fetches the Node, and not again.
apiVersion: simrun/v1
kind: Scenario
seed: 692913407
images: {stubborn: {stop: 45s}, task: {exits: 20s}}
nodes:
  - {name: node-1, sources: [http], cpu: 3, labels: {zone: a}}
  - {name: node-2, cpu: 3, labels: {zone: a}}
steps:
  - {at: 10s, create: pod/new-1, node: node-2, source: file, image: task, cpu: 3, hostPort: [8080], grace: 5s, startupProbe: {failureThreshold: 6}, livenessProbe: {}, extraContainers: [{name: second, image: stubborn, preStop: 5s}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
  - {at: 1m11.5s, delay: kubelet/node-2/api, for: 1m}
  - {at: 1m12s, set: pod/new-1, image: stubborn}
  - {at: 1m12.5s, set: node/node-2, labels: {zone: b}}
  - {at: 1m17.5s, create: pod/new-2, node: node-2, image: stubborn, cpu: 1, nodeSelector: {zone: a}, grace: 1m, extraContainers: [{name: second, image: v3}]}
  - {at: 1m18.5s, restart: kubelet/node-2}
