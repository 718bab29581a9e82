# Admission refuses what does not fit, and the refused are at their goal.
nodes: [{name: n, cpu: 2, memory: 1Gi, maxPods: 2, labels: {zone: a}}]
pods: [{name: web, node: n, cpu: 1, hostPort: 80}]
steps:
  - {at: 1s, create: pod/cpu, node: n, cpu: 1500m}
  - {at: 2s, create: pod/memory, node: n, memory: 2Gi}
  - {at: 3s, create: pod/port, node: n, hostPort: 80}
  - {at: 4s, create: pod/zone, node: n, nodeSelector: {zone: b}}
  - {at: 5s, create: pod/fits, node: n, cpu: 1, nodeSelector: {zone: a}}
  - {at: 6s, create: pod/third, node: n}
  - {at: 20s, expect: pod/cpu, starts: 0}
  - {at: 20s, expect: pod/memory, starts: 0}
  - {at: 20s, expect: pod/port, starts: 0}
  - {at: 20s, expect: pod/zone, starts: 0}
  - {at: 20s, expect: pod/third, starts: 0}
  - {at: 20s, expect: pod/fits, ready: 1}
---
# A snapshot is in map order, so a newcomer can take a running pod's host port.
pods: [{name: web, node: node-1, hostPort: 80}]
steps:
  - {at: 5s, create: pod/rival, node: node-1, hostPort: 80}
variants:
  - {name: port filter, era: after-2994, violates: [no-premature-kill]}
  - {name: admission}
---
# A changed label does no harm until a restart admits the pod again.
nodes: [{name: n, labels: {zone: a}}]
pods: [{name: web, node: n, nodeSelector: {zone: a}}]
steps:
  - {at: 5s, set: node/n, labels: {zone: b}}
  - {at: 19s, expect: pod/web, running: 1}
  - {at: 20s, restart: kubelet/n}
  - {at: 30s, expect: pod/web, running: 0}
violates: [no-premature-kill]
---
# The first restart after a crash is prompt, and the second waits ten seconds and then for a retry.
pods: [{name: web, node: node-1}]
steps:
  - {at: 10s, crash: pod/web}
  - {at: 14s, expect: pod/web, running: 1, starts: 2}
  - {at: 15s, crash: pod/web}
  - {at: 24s, expect: pod/web, running: 0}
  - {at: 45s, expect: pod/web, running: 1, starts: 3}
---
# A container that ignores the signal has its grace period, or two seconds if forced.
images: {stubborn: {stop: never}}
pods:
  - {name: a, node: node-1, image: stubborn, grace: 20s}
  - {name: b, node: node-1, image: stubborn, grace: 20s}
steps:
  - {at: 10s, delete: pod/a}
  - {at: 10s, delete: pod/b, force: true}
  - {at: 29s, expect: pod/a, running: 1}
  - {at: 31s, expect: pod/a, running: 0}
  - {at: 31s, expect: pod/b, running: 0}
  - {at: 32s, create: pod/a, node: node-1}
  - {at: 40s, expect: pod/a, running: 1, starts: 2}
---
# A start that is under way survives a restart of the kubelet.
steps:
  - {at: 5s, create: pod/web, node: node-1}
  - {when: {event: pod.starting}, restart: kubelet/node-1, for: 10s}
  - {at: 10s, expect: pod/web, ready: 1}
  - {at: 30s, expect: pod/web, starts: 1}
---
# An edited static pod waits for its predecessor to stop.
images: {v1: {stop: 10s}}
pods: [{name: etcd, node: node-1, source: file}]
steps:
  - {at: 5s, set: pod/etcd, image: v2}
  - {at: 14s, expect: pod/etcd, images: {v1: 1, v2: 0}}
  - {at: 36s, expect: pod/etcd, images: {v1: 0, v2: 1}}
---
# The scheduler counts a static pod through its mirror.
nodes: [{name: a, cpu: 2, sources: [api, file]}, {name: b, cpu: 2}]
pods: [{name: one, node: b}, {name: two, node: b}]
steps:
  - {at: 1s, create: pod/agent, node: a, source: file, cpu: 2}
  - {at: 10s, create: pod/web, cpu: 1}
  - {at: 20s, expect: pod/web, ready: 1}
---
# A bad manifest spoils an http source's whole answer, so its pods stay.
pods: [{name: a, node: node-1, source: http}, {name: b, node: node-1, source: etcd}]
steps:
  - {at: 5s, corrupt: pod/a, for: 50s}
  - {at: 5s, corrupt: pod/b, for: 50s}
  - {at: 90s, expect: pod/a, starts: 1}
---
# A lost inotify event is made good by the next scan.
pods: [{name: a, node: node-1, source: file}]
steps:
  - {at: 5s, drop: kubelet/node-1/file, event: deleted}
  - {at: 5s, delete: pod/a}
  - {at: 27s, expect: pod/a, running: 0}
---
# A delete that vanishes from a healthy watch is never made good.
pods: [{name: a, node: node-1}]
steps:
  - {at: 5s, drop: kubelet/node-1/api, event: updated}
  - {at: 5s, drop: kubelet/node-1/api, event: deleted}
  - {at: 5s, delete: pod/a, force: true}
violates: [converges]
---
# A silent source cannot say that its last pod has gone.
pods: [{name: a, node: node-1, source: file}]
steps:
  - {at: 5s, delete: pod/a}
variants:
  - {name: silent, era: before-3355, violates: [converges]}
  - {name: merged, era: after-3355}
---
# Overlapping faults last until the later one ends, and stay on across a restart.
steps:
  - {at: 5s, delay: kubelet/*/api, for: 20s}
  - {at: 6s, delay: kubelet/node-1/api, for: 2s}
  - {at: 7s, restart: kubelet/node-1}
  - {at: 9s, create: pod/web, node: node-1}
  - {at: 24s, expect: pod/web, starts: 0}
  - {at: 30s, expect: pod/web, starts: 1}
---
# A node that joins later runs what was waiting for it.
nodes: [{name: a, maxPods: 1}]
replicaSets: [{name: web, replicas: 2}]
steps:
  - {at: 20s, expect: rs/web, ready: 1}
  - {at: 21s, create: node/b}
  - {at: 30s, expect: rs/web, ready: 2}
---
# For the basic kubelet, a grace period can only shrink.
settings: {podLifecycle: basic}
images: {stubborn: {stop: never}}
pods: [{name: a, node: node-1, image: stubborn, grace: 1m}]
steps:
  - {at: 10s, delete: pod/a}
  - {at: 20s, delete: pod/a, force: true}
  - {at: 21s, expect: pod/a, running: 1}
  - {at: 23s, expect: pod/a, running: 0}
