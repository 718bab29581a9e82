# An edit that needed no kill of its own leaves no excuse for a corrupt manifest.
pods: [{name: store, node: node-1, source: file}]
steps:
  - {at: 10s, set: pod/store, image: v2}
  - {at: 10s, set: pod/store, cpu: 100m}
  - {at: 1h, corrupt: pod/store, for: 1m}
violates: [no-premature-kill]
---
# Nor does a removal that was undone while the source was cut off.
pods: [{name: store, node: node-1, source: file}]
steps:
  - {at: 5s, disconnect: kubelet/node-1/file, for: 10s}
  - {at: 6s, delete: pod/store}
  - {at: 7s, create: pod/store, node: node-1, source: file}
  - {at: 2m, expect: pod/store, starts: 1}
  - {at: 3m, corrupt: pod/store, for: 1m}
violates: [no-premature-kill]
---
# An edit that has yet to reach the kubelet does not hide the restart race.
era: before-2994
pods: [{name: web, node: node-1}, {name: agent, node: node-1, source: file}]
steps:
  - {at: 30s, restart: kubelet/node-1, for: 2s}
  - {at: 30s, delay: kubelet/node-1/api, for: 25s}
  - {at: 31s, set: pod/web, image: v2}
violates: [no-premature-kill]
---
# Edits made while the kubelet is down excuse their kills once it has read them.
pods: [{name: web, node: node-1}, {name: agent, node: node-1, source: file}]
steps:
  - {at: 30s, restart: kubelet/node-1, for: 5s}
  - {at: 31s, set: pod/web, image: v2}
  - {at: 31s, set: pod/agent, image: v2}
  - {at: 1m, expect: pod/web, starts: 2, images: {v2: 1}}
  - {at: 1m, expect: pod/agent, starts: 2, images: {v2: 1}}
---
# An edit does not excuse a rejection at readmission.
nodes: [{name: node-1, labels: {zone: a}}]
pods: [{name: web, node: node-1, nodeSelector: {zone: a}}]
steps:
  - {at: 10s, set: node/node-1, labels: {zone: b}}
  - {at: 30s, restart: kubelet/node-1, for: 5s}
  - {at: 31s, set: pod/web, image: v2}
violates: [no-premature-kill]
---
# A scale to nothing and back, all while the controller is down, entitles it to no pod.
era: before-20269
checks: [no-surplus-pods]
replicaSets: [{name: web, replicas: 3}]
steps:
  - {at: 10s, restart: controller-manager, for: 5s}
  - {at: 10s, delay: replicaset-controller/pods, for: 20s}
  - {at: 11s, set: rs/web, replicas: 0}
  - {at: 12s, set: rs/web, replicas: 3}
violates: [no-surplus-pods]
