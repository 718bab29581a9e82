apiVersion: simrun/v1
kind: Scenario
name: statefulset-on-lost-node
description: >-
  A StatefulSet's pod on a lost node is evicted but never replaced, since no kubelet confirms that it has stopped
  (kubernetes#54368). That is by design: forcing the delete runs one identity twice. Every release from 1.31 to
  1.37 does this.
duration: 16m
runs: 20
checks: [at-most-one, converges]
nodes: [{name: node, count: 3}]
statefulSets:
  - {name: db, replicas: 3, placement: [node-1, node-2, node-3]}
steps:
  - {at: 10s, partition: node/node-1, for: 15m}
  - {at: 10m, expect: sts/db, created: 0, terminating: 1}
  - {at: 11m, delete: pod/db-0, force: true}
variants:
  - {name: "1.31", era: "1.31", violates: [at-most-one]}
  - {name: "1.37", era: "1.37", violates: [at-most-one]}
