# A relist that comes while a deleted pod's containers are being collected takes an earlier run for the last.
apiVersion: simrun/v1
kind: Scenario
duration: 40s
seed: 934975170
images: {failing: {exits: 15s, exitCode: 1}, stubborn: {stop: 45s}, late: {ready: 15s}}
nodes: [{name: node, count: 3}]
daemonSets: [{name: agent, topologySpreadConstraints: [{labelSelector: {matchLabels: {app: agent}}, maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule}], maxUnavailable: 0, maxSurge: 1}]
deployments: [{name: web, replicas: 3, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: web}}, topologyKey: kubernetes.io/hostname}]}}, minReadySeconds: 5, maxSurge: 1, maxUnavailable: 2}]
services: [{name: web, type: ClusterIP, selector: {app: web}}]
budgets: [{name: web, maxUnavailable: 1}]
steps:
  - {at: 10s, delay: service-controller/services, for: 20s}
  - {at: 10.5s, set: deployment/web, image: failing}
  - {at: 10.5s, drain: node/node-2, timeout: 1m}
  - {at: 25.5s, fail: service-controller, verb: update, count: 10}
  - {at: 25.5s, disconnect: service-controller/services, for: 5s}
  - {at: 25.6s, delete: pod, of: ds/agent}
  - {at: 30.6s, set: deployment/web, image: stubborn}
  - {at: 31.6s, set: node/node-2, unschedulable: false}
