apiVersion: simrun/v1
kind: Scenario
name: recreate-waits-for-failed-pod
description: >-
  A pod's deletion wakes a Recreate Deployment only if no pod at all is left, so one that failed long ago
  stalls the rollout until its progress deadline (kubernetes#128798). So it is up to 1.34. From 1.35 the count
  of terminating pods wakes it (kubernetes#133087), and from 1.37 every deletion does (kubernetes#136639).
duration: 2m
runs: 20
checks: [no-stall, converges]
nodes:
  - {name: node-1, cpu: 2}
deployments:
  - {name: shop, replicas: 1, strategy: Recreate, cpu: 1, progressDeadlineSeconds: 90}
steps:
  # The scheduler has not heard that the node is full, so the kubelet rejects a second pod.
  - {at: 5s, pause: scheduler/nodes, for: 10s}
  - {at: 6s, set: node/node-1, cpu: 1}
  - {at: 7s, set: deployment/shop, replicas: 2}
  - {at: 20s, set: deployment/shop, replicas: 1}
  - {at: 30s, set: deployment/shop, image: v2}
variants:
  - {name: "1.34", era: "1.34", violates: [no-stall]}
  - {name: "1.35", era: "1.35"}
  - {name: "1.37", era: "1.37"}
