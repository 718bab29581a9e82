# A node that returns within its pods' five minutes keeps them, and loses its taints.
nodes: [{name: node, count: 3}]
deployments: [{name: web, replicas: 3, placement: [node-1, node-2, node-3]}]
steps:
  - {at: 10s, partition: node/node-1, for: 3m}
  - {at: 70s, expect: deployment/web, ready: 2}
  - {at: 260s, expect: node/node-1, ready: true}
  - {at: 260s, expect: deployment/web, ready: 3}
  - {at: 270s, create: pod/late, nodeSelector: {kubernetes.io/hostname: node-1}}
  - {at: 7m, expect: deployment/web, created: 0}
  - {at: 7m, expect: pod/late, running: 1}
---
# Before 1.32 a node has 40s of grace.
era: "1.31"
nodes: [a, b]
steps:
  - {at: 10s, partition: node/a, for: 2m}
  - {at: 39s, expect: node/a, ready: true}
  - {at: 61s, expect: node/a, ready: false}
---
# A kubelet that is down for long loses its node, though its pods run on.
nodes: [a, b]
deployments: [{name: web, replicas: 1, placement: [a]}]
steps:
  - {at: 10s, restart: kubelet/a, for: 7m}
  - {at: 71s, expect: node/a, ready: false}
  - {at: 345s, expect: deployment/web, created: 0, running: 1}
  - {at: 380s, expect: deployment/web, created: 1, running: 2, terminating: 1, evicted: 1}
  - {at: 433s, expect: node/a, ready: true}
  - {at: 8m, expect: deployment/web, running: 1, terminating: 0}
---
# A paused sync loop stops no heartbeat, and a paused kubelet does.
nodes: [a, b, c]
steps:
  - {at: 10s, pause: kubelet/a/loop, for: 2m}
  - {at: 10s, pause: kubelet/b, for: 2m}
  - {at: 1s, always: node/a, ready: true}
  - {at: 71s, expect: node/b, ready: false}
  - {at: 145s, expect: node/b, ready: true}
---
# The eras before 2017 have no node lifecycle.
era: before-21856
nodes: [a, b]
pods: [{name: web, node: a}]
steps:
  - {at: 10s, pause: kubelet/a, for: 7m}
  - {at: 7m, expect: node/a, ready: true}
  - {at: 7m, expect: pod/web, exists: true, apiReady: true}
---
# When the last nodes are cut off too, the first one loses its taint, and nothing is evicted from it.
nodes: [first, {name: other, count: 2}]
deployments: [{name: web, replicas: 1, placement: [first]}]
steps:
  - {at: 10s, partition: node/first, for: 10m}
  - {at: 80s, partition: node/other-*, for: 530s}
  - {at: 12m, expect: deployment/web, ready: 1, created: 0}
---
# When every node is cut off at once, one can be tainted as evictions stop, and keep that taint.
runs: 40
violates: [expect]
nodes: [{name: node, count: 3}]
deployments: [{name: web, replicas: 3, placement: [node-1, node-2, node-3]}]
steps:
  - {at: 10s, partition: node/*, for: 7m}
  - {at: 7m, expect: deployment/web, evicted: 0}
---
# Nothing is evicted during or after a long outage.
nodes: [{name: node, count: 3}]
deployments: [{name: web, replicas: 3}]
steps:
  - {at: 10s, outage: apiserver, for: 10m}
  - {at: 17m, expect: deployment/web, ready: 3, created: 0}
---
# A small zone that has lost most of its nodes stops evicting. The first to go may have had its taint by then.
nodes: [{name: lost, count: 4}, left]
deployments: [{name: web, replicas: 4, placement: [lost-1, lost-2, lost-3, lost-4]}]
steps:
  - {at: 10s, partition: node/lost-*, for: 10m}
  - {at: 10m, expect: deployment/web, evicted: "<=2"}
---
# A zone that is wholly lost is tainted a node every ten seconds.
nodes:
  - {name: lost, count: 6, labels: {topology.kubernetes.io/zone: a}}
  - {name: left, labels: {topology.kubernetes.io/zone: b}}
deployments: [{name: web, replicas: 6, placement: [lost-1, lost-2, lost-3, lost-4, lost-5, lost-6]}]
steps:
  - {at: 10s, partition: node/lost-*, for: 8m}
  - {at: 385s, expect: deployment/web, evicted: "2..4"}
  - {at: 440s, expect: deployment/web, evicted: 6, ready: 6}
---
# A restart of the manager starts the five minutes afresh.
nodes: [a, b]
deployments: [{name: web, replicas: 1, placement: [a]}]
steps:
  - {at: 10s, partition: node/a, for: 10m}
  - {at: 4m, restart: controller-manager, for: 5s}
  - {at: 540s, expect: deployment/web, evicted: 0}
  - {at: 555s, expect: deployment/web, evicted: 1}
---
# An eviction whose time falls in an outage is not tried again.
nodes: [a, b]
manifests:
  - {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {nodeName: a, tolerations: [{key: k, operator: Exists, effect: NoExecute, tolerationSeconds: 20}], containers: [{name: c, image: v1}]}}
steps:
  - {at: 10s, set: node/a, taints: ["k:NoExecute"]}
  - {at: 28s, outage: apiserver, for: 4s}
  - {at: 2m, expect: pod/web, running: 1}
---
# A toleration runs out at its time, unless the taint goes first.
nodes: [a, b]
manifests:
  - {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {nodeName: a, tolerations: [{key: k, operator: Exists, effect: NoExecute, tolerationSeconds: 20}], containers: [{name: c, image: v1}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: y}, spec: {nodeName: b, tolerations: [{key: k, operator: Exists, effect: NoExecute, tolerationSeconds: 20}], containers: [{name: c, image: v1}]}}
steps:
  - {at: 10s, set: node/a, taints: ["k:NoExecute"]}
  - {at: 10s, set: node/b, taints: ["k:NoExecute"]}
  - {at: 25s, set: node/b, taints: []}
  - {at: 29s, expect: pod/x, running: 1}
  - {at: 45s, expect: pod/x, exists: false}
  - {at: 45s, expect: pod/y, running: 1}
---
# A static pod outlives a taint, and so does the mirror of one from a file.
nodes: [a, b]
pods: [{name: etcd, node: a, source: file}]
steps:
  - {at: 10s, set: node/a, taints: ["k:NoExecute"]}
  - {at: 1s, always: pod/etcd, running: 1, starts: 1}
  - {at: 1s, always: node/a, pods: 1, for: 1m}
---
# The taint out-of-service frees the pods of a lost node.
checks: [converges]
nodes: [a, b]
pods: [{name: db, node: a}]
steps:
  - {at: 10s, reboot: node/a, for: 3m}
  - {at: 80s, set: node/a, taints: ["node.kubernetes.io/out-of-service=nodeshutdown:NoExecute"]}
  - {at: 102s, expect: pod/db, exists: false}
---
# A running kubelet leaves its Node deleted, and registers it again when it restarts.
nodes: [a, b]
pods: [{name: web, node: a}]
steps:
  - {at: 10s, delete: node/a}
  - {at: 49s, expect: pod/web, exists: true}
  - {at: 72s, expect: pod/web, exists: false}
  - {at: 90s, expect: node/a, ready: false}
  - {at: 90s, restart: kubelet/a}
  - {at: 100s, expect: node/a, ready: true}
---
# A Node that is back before its quarantine ends keeps its pods.
nodes: [a, b]
pods: [{name: web, node: a}]
steps:
  - {at: 10s, delete: node/a}
  - {at: 30s, restart: kubelet/a}
  - {at: 2m, expect: pod/web, exists: true, running: 1, starts: 1}
---
# A restarted kubelet puts its zone back on its Node, but no other label.
nodes: [{name: a, labels: {topology.kubernetes.io/zone: z, disk: ssd}}]
steps:
  - {at: 1s, set: node/a, labels: {}}
  - {at: 2s, create: pod/zoned, nodeSelector: {topology.kubernetes.io/zone: z}}
  - {at: 2s, create: pod/fast, nodeSelector: {disk: ssd}}
  - {at: 10s, expect: pod/zoned, running: 0}
  - {at: 10s, restart: kubelet/a}
  - {at: 1m, expect: pod/zoned, running: 1}
  - {at: 1m, expect: pod/fast, running: 0}
---
# A kubelet with no API source has no ready Node.
nodes: [a, {name: alone, sources: [file]}]
steps:
  - {at: 1s, expect: node/a, ready: true}
  - {at: 1s, expect: node/alone, ready: false}
---
# A large zone that has lost most of its nodes is tainted a node every 100s.
nodes: [{name: lost, count: 40}, {name: left, count: 11, unschedulable: true}]
deployments: [{name: web, replicas: 40}]
steps:
  - {at: 10s, partition: node/lost-*, for: 12m}
  - {at: 12m, expect: deployment/web, evicted: "3..6"}
---
# Short absences of one node add up.
nodes: [a, b]
steps:
  - {at: 10s, restart: kubelet/a, for: 25s}
  - {at: 34s, partition: node/a, for: 25s}
  - {at: 58s, pause: kubelet/a, for: 25s}
  - {at: 75s, expect: node/a, ready: false}
---
# A Node that is made again, and never hears from its kubelet, is lost with its pods still ready.
nodes: [a, b]
pods: [{name: web, node: a}]
steps:
  - {at: 10s, delete: node/a}
  - {at: 11s, partition: node/a, for: 2m}
  - {at: 15s, create: node/a}
  - {at: 58s, expect: node/a, ready: true}
  - {at: 90s, expect: node/a, ready: false}
  - {at: 90s, expect: pod/web, apiReady: true}
---
# One that does hear from it is healthy, and is later lost as any other.
nodes: [a, b]
pods: [{name: web, node: a}]
steps:
  - {at: 10s, delete: node/a}
  - {at: 15s, create: node/a}
  - {at: 16s, always: node/a, ready: true, for: 100s}
  - {at: 2m, partition: node/a, for: 2m}
  - {at: 3m, expect: pod/web, apiReady: false}
---
# A new Node takes no pod until the node lifecycle controller has seen it.
nodes: [a, b]
daemonSets: [{name: agent}]
steps:
  - {at: 10s, delete: node/b}
  - {at: 2m, delay: node-lifecycle-controller/nodes, for: 20s}
  - {at: 121s, create: node/b}
  - {at: 135s, expect: ds/agent, created: 0}
  - {at: 145s, expect: ds/agent, created: 1}
---
# A kubelet's report of its status uses up a loss of updates, so a later edit is heard.
nodes: [{name: a, unschedulable: true}]
replicaSets: [{name: web, replicas: 1}]
steps:
  - {at: 1s, drop: scheduler/nodes, event: updated, count: 2}
  - {at: 16m, set: node/a, unschedulable: false}
  - {at: 970s, expect: rs/web, ready: 1}
