# A fault in a probe that changes no container's readiness brings about no sync, so a back-off keeps its jitter.
apiVersion: simrun/v1
kind: Scenario
seed: 442434315
images: {stubborn: {stop: 45s}, task: {exits: 20s}}
nodes:
  - {name: node-1, sources: [api, http], labels: {zone: a}}
  - {name: node-2, sources: [http], labels: {zone: a}}
pods: [{name: api, node: node-1, nodeSelector: {zone: a}, initContainers: [{name: sidecar, image: stubborn, startupProbe: {failureThreshold: 6}, sidecar: true}]}]
steps:
  - {at: 10s, create: pod/new-1, node: node-1, image: task, grace: 1m, startupProbe: {failureThreshold: 6}, livenessProbe: {}, initContainers: [{name: init, image: v1}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
  - {at: 2m56s, unhealthy: pod/new-1, probe: liveness, for: 10s}
