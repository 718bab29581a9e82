# A mirror pod that is marked as disrupted is looked at with each tick, and a look that finds its successor drops the status.
apiVersion: simrun/v1
kind: Scenario
seed: 855379083
images: {task: {exits: 20s}}
nodes:
  - {name: node-1, sources: [api, file, http], labels: {zone: a}}
  - {name: node-2, labels: {zone: a}}
steps:
  - {at: 10s, restart: kubelet/node-2, for: 5s}
  - {at: 18s, restart: kubelet/node-2}
  - {at: 18s, create: pod/new-1, node: node-2, source: http, image: v3, startupProbe: {failureThreshold: 6}, livenessProbe: {initialDelaySeconds: 5}, preStop: 1s}
  - {at: 2m24s, create: pod/new-2, node: node-2, source: http, image: task, grace: 1m, readinessProbe: {}, initContainers: [{name: sidecar, image: v1, readinessProbe: {}, sidecar: true}]}
  - {at: 2m25s, partition: node/node-2, for: 7m}
  - {at: 2m25s, delete: pod/new-2}
  - {at: 9m35s, delay: kubelet/node-2/api, for: 4m}
  - {at: 9m38s, create: pod/new-3, node: node-2, source: http, image: v2, grace: 5s, livenessProbe: {}}
