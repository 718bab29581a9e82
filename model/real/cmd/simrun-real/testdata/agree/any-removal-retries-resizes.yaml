# The removal of a mirror pod, like any other, has a pending resize tried again.
apiVersion: simrun/v1
kind: Scenario
seed: 593125220
images: {late: {ready: 15s}, stubborn: {stop: 45s}}
nodes: [{name: node-1, cpu: 3}]
pods:
  - {name: api, node: node-1, source: file, image: late, cpu: 1, hostPort: [8080], grace: 1m, livenessProbe: {}, initContainers: [{name: init, image: v1}]}
  - {name: db, node: node-1, source: file, image: stubborn, cpu: 1, readinessProbe: {}, preStop: 5s}
  - {name: cache, node: node-1, cpu: 1, readinessProbe: {initialDelaySeconds: 5}}
steps:
  - {at: 10s, restart: kubelet/node-1}
  - {at: 10.5s, set: pod/cache, cpu: 2}
  - {at: 10.5s, corrupt: pod/db, for: 1m}
  - {at: 15.5s, create: pod/new-1, node: node-1, image: late, cpu: 1, startupProbe: {failureThreshold: 6}, readinessProbe: {}, livenessProbe: {}, priorityClassName: system-node-critical, activeDeadline: 20s}
