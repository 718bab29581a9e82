# A pod's first status with a sandbox has no address, so it does not wake the EndpointSlice controller.
apiVersion: simrun/v1
kind: Scenario
seed: 178531707
nodes:
  - {name: node-1, labels: {topology.kubernetes.io/zone: zone-1}}
  - {name: node-2, labels: {topology.kubernetes.io/zone: zone-2}}
statefulSets: [{name: db, replicas: 3, minReadySeconds: 5, podManagementPolicy: Parallel}]
services: [{name: db, type: ClusterIP, selector: {app: db}}]
steps:
  - {at: 10s, set: sts/db, replicas: 4}
  - {at: 12s, delete: node/node-1}
