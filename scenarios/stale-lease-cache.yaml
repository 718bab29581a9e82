apiVersion: simrun/v1
kind: Scenario
name: stale-lease-cache
description: >-
  The node lifecycle controller's cache of leases lags for longer than a node's grace, so it marks healthy nodes
  unreachable and their pods unready. That happens up to 1.36. From 1.37 it reads the lease live first (kubernetes#138698).
duration: 3m
runs: 20
nodes: [{name: node, count: 3}]
deployments:
  - {name: web, replicas: 3, placement: [node-1, node-2, node-3]}
steps:
  - {at: 1s, always: deployment/web, ready: 3}
  - {at: 10s, delay: controller-manager/leases, for: 70s}
variants:
  - {name: "1.34", era: "1.34", violates: [expect]}
  - {name: "1.36", era: "1.36", violates: [expect]}
  - {name: "1.37", era: "1.37"}
