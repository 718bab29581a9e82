apiVersion: simrun/v1
kind: Scenario
name: daemonset-trusts-a-namesake
description: >-
  A DaemonSet is deleted and made again, and a node loses its taint while the first one's pod is still stopping there.
  From 1.33 the controller takes that pod for its own, and the node gets no other until something else wakes it.
duration: 1m
runs: 20
images:
  slow: {stop: 20s}
nodes:
  - {name: node, count: 2}
daemonSets:
  - {name: agent, image: slow}
steps:
  - {at: 5s, set: node/node-1, taints: [maintenance:NoSchedule]}
  - {at: 10s, delete: ds/agent}
  - {at: 11s, create: ds/agent}
  - {at: 20s, set: node/node-1, taints: []}
variants:
  - {name: "1.32", era: "1.32"}
  - {name: "1.33", era: "1.33", violates: [no-stall, converges]}
  - {name: "1.37", era: "1.37", violates: [no-stall, converges]}
