apiVersion: simrun/v1
kind: Scenario
name: static-pod-takes-the-room
description: >-
  A static pod is added to a full node, and the kubelet preempts a replica for it. The scheduler sees the
  gap before it sees the mirror pod, and fills it with a pod that the kubelet rejects (kubernetes#106946).
  The window is a few milliseconds, unless the mirror's first create fails. Every release from 1.31 to 1.37 does this.
duration: 1m
runs: 20
nodes:
  - {name: node-1, maxPods: 2}
deployments:
  - {name: web, replicas: 2}
steps:
  - {at: 5s, create: pod/waiting}
  - {at: 10s, fail: kubelet/node-1, verb: create, resource: pods}
  - {at: 10s, create: pod/agent, node: node-1, source: file}
  - {at: 30s, expect: pod/agent, running: 1}
  - {at: 30s, expect: pod/waiting, phase: Pending}
checks: [expect]
violates: [expect]
variants:
  - {name: "1.31", era: "1.31"}
  - {name: "1.37", era: "1.37"}
