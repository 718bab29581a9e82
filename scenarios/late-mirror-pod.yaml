apiVersion: simrun/v1
kind: Scenario
name: late-mirror-pod
description: >-
  A kubelet syncs a new static pod before it has heard of its Node, and so makes no mirror pod until the
  next resync. Meanwhile the scheduler gives that room to a pod that the kubelet rejects (kubernetes#115325).
  So it is in 1.31. From 1.32 the mirror is made as soon as the Node arrives (kubernetes#126870).
duration: 2m
runs: 20
nodes:
  - {name: node-1, cpu: 2}
steps:
  - {at: 10s, restart: kubelet/node-1, for: 2s}
  - {at: 10s, delay: kubelet/node-1/nodes, for: 10s}
  - {at: 11s, create: pod/proxy, node: node-1, source: file, cpu: 1}
  - {at: 25s, create: pod/web, cpu: 1500m}
  - {at: 40s, expect: pod/web, phase: Pending}
checks: [expect]
variants:
  - {name: "1.31", era: "1.31", violates: [expect]}
  - {name: "1.32", era: "1.32"}
  - {name: "1.37", era: "1.37"}
