# A StatefulSet that never hears of a delete owes a pod.
checks: [no-stall, converges]
violates: [no-stall, converges]
statefulSets: [{name: db, replicas: 2}]
steps:
  - {at: 5s, drop: statefulset-controller/pods}
  - {at: 10s, delete: pod/db-0, force: true}
---
# One that never hears of a new spec owes a look at it.
checks: [converges]
violates: [converges]
statefulSets: [{name: db, replicas: 2}]
steps:
  - {at: 5s, drop: statefulset-controller/statefulsets, event: updated}
  - {at: 10s, set: sts/db, image: v2}
---
# One that never hears that its new pod is ready owes the next step of its update.
checks: [converges]
violates: [converges]
images: {v2: {ready: 20s}}
statefulSets: [{name: db, replicas: 2}]
steps:
  - {at: 10s, set: sts/db, image: v2}
  - {at: 25s, drop: statefulset-controller/pods, event: updated}
---
# A StatefulSet owes nothing while another's pod has the name that it needs.
checks: [no-stall, converges]
duration: 3m
statefulSets: [{name: db, replicas: 1}]
pods: [{name: db-1, node: node-1, labels: {app: other}}]
steps:
  - {at: 10s, scale: sts/db, replicas: 3}
  - {at: 2m, expect: sts/db, created: 0}
---
# A DaemonSet that never hears of a node's new label owes it a pod.
checks: [converges]
violates: [converges]
nodes: [{name: a}]
daemonSets: [{name: agent, nodeSelector: {disk: ssd}}]
steps:
  - {at: 5s, drop: daemonset-controller/nodes, event: updated}
  - {at: 10s, set: node/a, labels: {disk: ssd}}
---
# Or it owes the removal of one.
checks: [converges]
violates: [converges]
nodes: [{name: a, labels: {disk: ssd}}]
daemonSets: [{name: agent, nodeSelector: {disk: ssd}}]
steps:
  - {at: 5s, drop: daemonset-controller/nodes, event: updated}
  - {at: 10s, set: node/a, labels: {}}
---
# One that never hears that its new pod is ready owes the next step of its rollout.
checks: [converges]
violates: [converges]
images: {v2: {ready: 20s}}
nodes: [{name: node, count: 2}]
daemonSets: [{name: agent}]
steps:
  - {at: 10s, set: ds/agent, image: v2}
  - {at: 25s, drop: daemonset-controller/pods, event: updated}
---
# A Job that never hears of its pod's end owes the count of it.
checks: [no-stall, converges]
violates: [no-stall, converges]
jobs: [{name: batch}]
steps:
  - {at: 5s, drop: job-controller/pods, event: updated, count: 10}
---
# A Job owes no pod while it backs off, however long that is.
checks: [no-stall, converges]
duration: 10m
images: {bad: {exits: 1s, exitCode: 1}}
jobs: [{name: batch, image: bad}]
steps:
  - {at: 10m, expect: job/batch, failed: 6}
---
# A DaemonSet owes nothing for two revisions that a lagging cache gave one number.
checks: [no-stall, converges]
nodes: [{name: node, count: 2}]
daemonSets: [{name: agent}]
steps:
  - {at: 5s, delay: daemonset-controller/controllerrevisions, for: 40s}
  - {at: 10s, set: ds/agent, image: v2}
  - {at: 20s, set: ds/agent, image: v3}
  - {at: 1m, expect: ds/agent, images: {v3: 2}}
---
# Nor for a return to a revision that such a cache kept it from renumbering.
checks: [no-stall, converges]
nodes: [{name: node, count: 2}]
daemonSets: [{name: agent, image: v1}]
steps:
  - {at: 5s, delay: daemonset-controller/controllerrevisions, for: 1m}
  - {at: 10s, set: ds/agent, image: v2}
  - {at: 20s, set: ds/agent, image: v1}
  - {at: 2m, expect: ds/agent, images: {v1: 2}}
