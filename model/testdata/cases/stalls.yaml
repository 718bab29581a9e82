# A fault on a kubelet does not hide a stalled ReplicaSet.
checks: [no-stall]
duration: 3m
settings: {settle: 0s}
replicaSets: [{name: web, replicas: 2}]
services: [{name: web, type: LoadBalancer}]
pods: [{name: agent, node: node-1, source: file}]
steps:
  - {at: 10s, drop: replicaset-controller/replicasets, event: updated}
  - {at: 10s, set: rs/web, replicas: 3}
  - {at: 5s, delay: kubelet/node-1/api, for: 3m}
  - {at: 5s, corrupt: pod/agent, for: 3m}
violates: [no-stall]
---
# Nor does one on another controller or the scheduler, nor their lagging caches.
checks: [no-stall]
duration: 3m
settings: {settle: 0s}
replicaSets: [{name: web, replicas: 2}]
services: [{name: web, type: LoadBalancer}]
pods: [{name: agent, node: node-1, source: file}]
steps:
  - {at: 10s, drop: replicaset-controller/replicasets, event: updated}
  - {at: 10s, set: rs/web, replicas: 3}
  - {at: 5s, restart: garbage-collector, for: 3m}
  - {at: 5s, pause: service-controller, for: 3m}
  - {at: 5s, disconnect: scheduler/pods, for: 3m}
violates: [no-stall]
---
# A fault on the controller's own workers stops its clock.
checks: [no-stall]
duration: 3m
settings: {settle: 0s}
replicaSets: [{name: web, replicas: 2}]
services: [{name: web, type: LoadBalancer}]
pods: [{name: agent, node: node-1, source: file}]
steps:
  - {at: 10s, drop: replicaset-controller/replicasets, event: updated}
  - {at: 10s, set: rs/web, replicas: 3}
  - {at: 11s, pause: replicaset-controller/workers, for: 3m}
---
# So does an outage.
checks: [no-stall]
duration: 3m
settings: {settle: 0s}
replicaSets: [{name: web, replicas: 2}]
services: [{name: web, type: LoadBalancer}]
pods: [{name: agent, node: node-1, source: file}]
steps:
  - {at: 10s, drop: replicaset-controller/replicasets, event: updated}
  - {at: 10s, set: rs/web, replicas: 3}
  - {at: 11s, outage: apiserver, for: 3m}
