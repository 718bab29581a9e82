# A static pod whose statuses have all been refused ends with one that names no container.
apiVersion: simrun/v1
kind: Scenario
duration: 10m28.2s
seed: 991046106
images: {late: {ready: 15s}, failing: {exits: 15s, exitCode: 1}, stubborn: {stop: 45s}}
nodes: [{name: node-1}]
pods:
  - {name: api, node: node-1, image: late, grace: 1m}
  - {name: db, node: node-1, grace: 1m, startupProbe: {initialDelaySeconds: 5, failureThreshold: 6}, initContainers: [{name: init, image: late}]}
steps:
  - {at: 1m14.2s, create: pod/new-2, node: node-1, image: stubborn, hostPort: [8080], grace: 5s, readinessProbe: {initialDelaySeconds: 5}, preStop: 1s, initContainers: [{name: sidecar, image: v1, sidecar: true}]}
  - {at: 1m14.2s, unhealthy: pod/db, for: 20s}
  - {at: 1m16.2s, create: pod/new-3, node: node-1, source: file, image: failing, readinessProbe: {}, initContainers: [{name: sidecar, image: v1, sidecar: true}], restartPolicy: Never}
  - {at: 6m18.2s, when: {event: config.sent, actor: kubelet/node-1}, pause: kubelet/node-1/loop, for: 4m}
  - {at: 7m18.7s, restart: kubelet/node-1, for: 2s}
  - {at: 7m19.7s, set: pod/new-3, labels: {app: web}}
  - {at: 7m25.7s, delete: pod/new-3}
