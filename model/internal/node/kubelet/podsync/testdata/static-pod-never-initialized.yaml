apiVersion: simrun/v1
kind: Scenario
name: static-pod-never-initialized
description: A static pod that is stopped in its init container has no app marked as killed, so it is still pending when it comes back.
runs: 10
era: latest
checks: [expect]
images: {slow: {ready: 20s}}
nodes: [{name: node-1, sources: [api, file]}]
steps:
  - {at: 10s, create: pod/agent, node: node-1, source: file, initContainers: [{name: init, image: slow}]}
  - {at: 10.5s, delete: pod/agent}
  - {at: 10.6s, create: pod/agent, node: node-1, source: file, initContainers: [{name: init, image: slow}]}
  - {at: 11s, always: pod/agent, phase: Pending, for: 5s}
