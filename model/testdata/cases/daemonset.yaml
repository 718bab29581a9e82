# A pod that its kubelet keeps rejecting is replaced after 1s, 2s, 4s and so on.
checks: [no-premature-kill]
duration: 100s
nodes: [{name: a, cpu: 1}]
steps:
  - {at: 10s, create: ds/agent, nodeName: a, cpu: 2}
  - {at: 1m, expect: ds/agent, created: "7..8", running: 0}
  - {at: 90s, expect: ds/agent, created: "8..9"}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# A DaemonSet's pod comes and goes with its node's labels.
# It stays under a cordon or a NoSchedule taint, though that taint keeps a new one away.
checks: all
nodes: [{name: node, count: 2, labels: {disk: ssd}}, {name: spare}]
daemonSets: [{name: agent, nodeSelector: {disk: ssd}}]
steps:
  - {at: 5s, expect: ds/agent, replicas: 2, ready: 2}
  - {at: 10s, set: node/spare, unschedulable: true}
  - {at: 15s, set: node/spare, labels: {disk: ssd}}
  - {at: 30s, expect: ds/agent, replicas: 3, ready: 3}
  - {at: 31s, set: node/node-1, taints: ["busy=yes:NoSchedule"]}
  - {at: 45s, expect: ds/agent, replicas: 2, ready: 3}
  - {at: 46s, delete: pod, of: ds/agent, node: node-1}
  - {at: 1m, expect: ds/agent, ready: 2, created: 1}
  - {at: 61s, set: node/node-1, taints: []}
  - {at: 61s, set: node/node-2, labels: {}}
  - {at: 90s, expect: ds/agent, ready: 2, created: 2, deleted: 1}
  - {at: 90s, expect: node/node-2, pods: 0}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# A DaemonSet's pod tolerates the loss of its node, and counts against a rollout's budget until it is back.
checks: [no-premature-kill, converges, no-stall, at-most-one]
nodes: [{name: node, count: 3}]
daemonSets: [{name: agent, image: v1}]
steps:
  - {at: 10s, partition: node/node-1, for: 8m}
  - {at: 7m, expect: ds/agent, replicas: 2, ready: 2, running: 3, evicted: 0}
  - {at: 421s, set: ds/agent, image: v2}
  - {at: 8m, expect: ds/agent, terminating: 1, created: 0}
  - {at: 10m, expect: ds/agent, images: {v2: 3}, ready: 3}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# A rolling update keeps within maxUnavailable, stops at a broken image, and replaces the broken pods first when it is mended.
checks: all
images: {v2: {ready: 5s}, bad: {ready: never}}
nodes: [{name: node, count: 4}]
daemonSets: [{name: agent, image: v1, maxUnavailable: 30%, revisionHistoryLimit: 1}]
steps:
  - {at: 10s, set: ds/agent, image: bad}
  - {at: 1m, expect: ds/agent, images: {v1: 2, bad: 2}}
  - {at: 61s, set: ds/agent, image: v2}
  - {at: 2m, expect: ds/agent, images: {v2: 4}, minReady: 2, peakRunning: 4, created: 6}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# With maxSurge an old pod goes only when the new one beside it is available.
# If they share a host port, that is never.
checks: all
images: {v2: {ready: 5s}}
nodes: [{name: node, count: 3}]
daemonSets:
  - {name: agent, image: v1, maxSurge: 1, maxUnavailable: 0, minReadySeconds: 10}
  - {name: proxy, image: v1, maxSurge: 1, maxUnavailable: 0, hostPort: 80}
steps:
  - {at: 10s, set: ds/agent, image: v2}
  - {at: 10s, set: ds/proxy, image: v2}
  - {at: 23s, expect: ds/agent, images: {v1: 3, v2: 1}}
  - {at: 2m, expect: ds/agent, images: {v2: 3}, minReady: 3, peakPods: 4}
  - {at: 2m, expect: ds/proxy, images: {v1: 3}, created: 1}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
