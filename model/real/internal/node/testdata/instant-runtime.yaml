apiVersion: simrun/v1
kind: Scenario
name: instant-runtime
description: With calls and starts that take no time, each pod is still started once.
settings: {runtimeCall: 0s, podStart: 0s, podReady: 0s, handoff: 0s, network: 0s}
replicaSets: [{name: web, replicas: 20}]
steps:
  - {at: 5s, set: replicaset/web, replicas: 60}
  - {at: 30s, expect: replicaset/web, running: 60}
