# An excuse covers a late kill of a pod that is wanted again.
pods: [{name: a, node: node-1, source: file}]
steps:
  - {at: 5s, pause: kubelet/node-1/loop, for: 10s}
  - {at: 6s, delete: pod/a}
  - {at: 7s, create: pod/a, node: node-1, source: file}
  - {at: 30s, expect: pod/a, running: 1, starts: 2}
---
# An edit's spent excuse does not hide the restart race.
pods: [{name: web, node: node-1}, {name: agent, node: node-1, source: file}]
era: before-2994
steps:
  - {at: 5s, set: pod/web, image: v2}
  - {at: 30s, restart: kubelet/node-1}
  - {at: 30s, delay: kubelet/node-1/api, for: 20s}
violates: [no-premature-kill]
---
# Nor does an unspent one, since it lapses when the kubelet starts.
pods: [{name: web, node: node-1}, {name: agent, node: node-1, source: file}]
era: before-2994
steps:
  - {at: 30s, restart: kubelet/node-1, for: 5s}
  - {at: 30s, delay: kubelet/node-1/api, for: 20s}
  - {at: 31s, set: pod/web, image: v2}
  - {at: 32s, set: pod/web, image: v1}
violates: [no-premature-kill]
---
# A controller may act late on a scale that has been taken back.
replicaSets: [{name: web, replicas: 5}]
steps:
  - {at: 5s, delay: replicaset-controller/replicasets, for: 10s}
  - {at: 6s, set: rs/web, replicas: 2}
  - {at: 7s, set: rs/web, replicas: 8}
  - {at: 8s, set: rs/web, replicas: 5}
  - {at: 9s, delete: pod, of: rs/web, count: 2}
  - {at: 40s, expect: rs/web, ready: 5}
---
# Unused entitlements lapse, and so do not hide a later overshoot.
replicaSets: [{name: web, replicas: 2}]
settings: {cacheSync: skip}
checks: [no-surplus-pods, no-excess-delete]
steps:
  - {at: 5s, pause: replicaset-controller/workers, for: 5s}
  - {at: 6s, set: rs/web, replicas: 9}
  - {at: 7s, set: rs/web, replicas: 2}
  - {at: 30s, restart: replicaset-controller}
  - {at: 30s, delay: replicaset-controller/pods, for: 5s}
violates: [no-surplus-pods]
---
# Work held up by a fault, or by the back-off after one, is no stall.
replicaSets: [{name: web, replicas: 2}]
steps:
  - {at: 5s, pause: replicaset-controller/workers, for: 1m}
  - {at: 6s, set: rs/web, replicas: 3}
  - {at: 70s, outage: apiserver, for: 1m}
  - {at: 71s, set: rs/web, replicas: 4}
  - {at: 4m, fail: replicaset-controller, verb: create, count: 13}
  - {at: 4m, set: rs/web, replicas: 5}
  - {at: 7m, expect: rs/web, ready: 5}
---
# Pods lost behind a rollout's back are not its own doing.
deployments: [{name: web, replicas: 8, maxSurge: 0, maxUnavailable: 2}]
steps:
  - {at: 5s, delay: deployment-controller/replicasets, for: 2s}
  - {at: 5s, crash: pod, of: deployment/web, count: 2}
  - {at: 5s, set: deployment/web, image: v2}
checks: [rollout-bounds, converges]
---
# A paused rollout, an unready image and a pod that fits nowhere are at their goal.
nodes: [{name: n, cpu: 1}]
images: {bad: {ready: never}}
deployments: [{name: a, replicas: 2, paused: true}, {name: b, replicas: 2}]
pods: [{name: huge, cpu: 2}]
steps:
  - {at: 5s, set: deployment/a, image: v2}
  - {at: 5s, set: deployment/b, image: bad}
  - {at: 50s, expect: deployment/a, images: {v1: 2}}
  - {at: 50s, expect: deployment/b, ready: 2, running: 3, peakPods: 3, created: 1, deleted: 0, scaleWrites: [[2, 1]]}
---
# Deleting a Deployment takes its pods with it, unless they are orphaned.
deployments: [{name: a, replicas: 2}, {name: b, replicas: 2}]
replicaSets: [{name: c, replicas: 2}]
steps:
  - {at: 5s, delete: deployment/a}
  - {at: 5s, delete: deployment/b, cascade: foreground}
  - {at: 5s, delete: rs/c, cascade: orphan}
  - {at: 15s, expect: deployment/a, running: 0}
  - {at: 15s, expect: deployment/b, running: 0}
  - {at: 16s, create: rs/c, replicas: 3}
  - {at: 30s, expect: rs/c, running: 3, created: 1}
checks: [converges, no-premature-kill, no-excess-delete, no-surplus-pods]
