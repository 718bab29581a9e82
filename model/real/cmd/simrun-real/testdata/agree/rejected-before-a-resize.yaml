# A rejection is judged by the size that the kubelet saw, and not by a resize that it had yet to hear of.
apiVersion: simrun/v1
kind: Scenario
checks: all
seed: 856165886
images: {stubborn: {stop: 45s}, late: {ready: 15s}}
nodes: [{name: node-1, cpu: 3, labels: {zone: a}}]
pods: [{name: api, node: node-1, image: stubborn, cpu: 1, nodeSelector: {zone: a}, grace: 1m, readinessProbe: {}, livenessProbe: {}, extraContainers: [{name: second, image: late}]}]
steps:
  - {at: 10s, create: pod/new-1, node: node-1, cpu: 3, hostPort: [8080], startupProbe: {initialDelaySeconds: 5, failureThreshold: 6}, initContainers: [{name: init, image: v1}, {name: sidecar, image: stubborn, sidecar: true}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}, activeDeadline: 1m}
  - {at: 10s, set: pod/new-1, cpu: 500m}
