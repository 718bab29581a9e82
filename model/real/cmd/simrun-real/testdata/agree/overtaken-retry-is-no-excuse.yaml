# A retry that a later sync has overtaken does not stop the stall clock.
apiVersion: simrun/v1
kind: Scenario
checks: all
seed: 603337998
nodes:
  - {name: node-1, labels: {topology.kubernetes.io/zone: zone-1}}
  - {name: node-2, labels: {topology.kubernetes.io/zone: zone-2}}
steps:
  - {at: 10.5s, delete: ds/agent}
  - {at: 43.5s, delay: controller-manager/pods, for: 4m}
  - {at: 1m16.1s, create: ds/agent, updateStrategy: OnDelete}
  - {at: 1m18.2s, delete: pod, of: ds/agent, pick: newest}
  - {at: 3m20.3s, disconnect: controller-manager/pods, for: 2s}
