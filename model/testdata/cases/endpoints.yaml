# A pod whose Node has gone leaves the endpoints at the next sync, before the pod collector removes it.
duration: 3m
checks: [converges]
nodes: [{name: node, count: 2}]
pods: [{name: a, node: node-1, labels: {app: web}}, {name: b, node: node-2, labels: {app: web}}]
services: [{name: web, type: ClusterIP, selector: {app: web}}]
steps:
  - {at: 1s, delete: node/node-2}
  - {at: 5s, expect: service/web, endpoints: 2}
  - {at: 6s, set: service/web, port: 81}
  - {at: 10s, expect: service/web, endpoints: 1}
---
# Endpoints follow readiness, labels, the selector and deletions.
duration: 2m
checks: [status-converges]
nodes: [{name: node}]
pods: [{name: web-1, labels: {app: web}}, {name: web-2, labels: {app: web}}, {name: web-3, labels: {app: web}}, {name: other, labels: {app: other}}]
services:
  - {name: web, type: ClusterIP, selector: {app: web}}
  - {name: all, type: ClusterIP, selector: {app: web}, publishNotReadyAddresses: true}
steps:
  - {at: 1s, expect: service/web, endpoints: 3}
  - {at: 2s, unhealthy: pod/web-1, for: 30s}
  - {at: 20s, expect: service/web, endpoints: 2}
  - {at: 20s, expect: service/all, endpoints: 3}
  - {at: 50s, set: pod/web-2, labels: {app: other}}
  - {at: 55s, delete: pod/web-3}
  - {at: 60s, expect: service/web, endpoints: 1}
  - {at: 65s, set: service/web, selector: {app: other}}
  - {at: 70s, expect: service/web, endpoints: 2}
  - {at: 75s, create: service/late, type: ClusterIP, selector: {app: web}}
  - {at: 80s, expect: service/late, endpoints: 1}
---
# The controller writes nothing more until its cache of slices shows its last write.
duration: 2m
checks: [status-converges]
nodes: [{name: node}]
pods: [{name: web-1, labels: {app: web}}, {name: web-2, labels: {app: web}}, {name: web-3, labels: {app: web}}]
services: [{name: web, type: ClusterIP, selector: {app: web}}]
steps:
  - {at: 1s, delay: endpointslice-controller/endpointslices, for: 30s}
  - {at: 2s, set: pod/web-1, labels: {app: none}}
  - {at: 10s, set: pod/web-2, labels: {app: none}}
  - {at: 30s, expect: service/web, endpoints: 2}
  - {at: 50s, expect: service/web, endpoints: 1}
