# A tick that comes while a status request hangs begins the next batch as soon as that fails.
apiVersion: simrun/v1
kind: Scenario
seed: 805411715
images: {task: {exits: 20s}}
nodes:
  - {name: node-1, sources: [api, file, http], cpu: 3, labels: {zone: a}}
  - {name: node-2, cpu: 3, labels: {zone: a}}
pods: [{name: api, node: node-1, source: http, cpu: 1, grace: 1m, initContainers: [{name: sidecar, image: v1, livenessProbe: {initialDelaySeconds: 5}, sidecar: true}]}]
steps:
  - {at: 10s, when: {event: process.started, actor: kubelet/node-1}, pause: kubelet/node-1/api, for: 40s}
  - {at: 11s, create: pod/new-1, node: node-1, image: task, cpu: 2, nodeSelector: {zone: a}, readinessProbe: {}}
  - {at: 11.5s, set: node/node-1, labels: {zone: b}}
  - {at: 11.5s, restart: kubelet/node-1}
  - {at: 43.5s, partition: node/node-1, for: 1m10s}
