apiVersion: simrun/v1
kind: Scenario
name: inits-purged
description: >-
  A new sandbox takes the records of the init containers. The next kubelet counts one that has yet to run again as done, so
  the pod is Running between two of them.
runs: 10
era: latest
checks: [expect]
violates: [expect]
images: {late: {ready: 15s}}
pods: [{name: agent, node: node-1, source: file, initContainers: [{name: first, image: late}, {name: second, image: late}]}]
steps:
  - {at: 10s, reboot: node/node-1, for: 5s}
  - {at: 20s, restart: kubelet/node-1}
  - {at: 25s, always: pod/agent, phase: Pending, for: 15s}
