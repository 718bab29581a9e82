# A Deployment whose ReplicaSet cannot be created writes the same status again, which does not cut its back-off short.
apiVersion: simrun/v1
kind: Scenario
seed: 485548830
images: {late: {ready: 15s}}
nodes:
  - {name: node-1, labels: {topology.kubernetes.io/zone: zone-1}}
  - {name: node-2, labels: {topology.kubernetes.io/zone: zone-2}}
  - {name: node-3, labels: {topology.kubernetes.io/zone: zone-1}}
  - {name: node-4, labels: {topology.kubernetes.io/zone: zone-2}}
deployments: [{name: web, replicas: 3, readinessProbe: {}, topologySpreadConstraints: [{labelSelector: {matchLabels: {app: web}}, maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule}], maxSurge: 2, maxUnavailable: 1}]
steps:
  - {at: 3m47.5s, fail: controller-manager, verb: create, count: 10}
  - {at: 3m48.5s, set: deployment/web, image: late}
  - {at: 3m50.5s, evict: pod, of: deployment/web, pick: newest}
