# A container that a restart left unstarted outlasts the removal of the others, and its pod turns Failed.
apiVersion: simrun/v1
kind: Scenario
seed: 868594231
images: {stubborn: {stop: 45s}, late: {ready: 15s}}
nodes: [{name: node, count: 2, cpu: 3}]
pods:
  - {name: cache, node: node-2, source: http, image: late, cpu: 1, extraContainers: [{name: second, image: late}]}
  - {name: agent, node: node-2, image: stubborn, grace: 5s, livenessProbe: {}, preStop: 1s, initContainers: [{name: init, image: late}], extraContainers: [{name: second, image: stubborn, readinessProbe: {}}], priorityClassName: system-node-critical}
steps:
  - {at: 10s, restart: kubelet/node-1}
  - {at: 5m14s, create: pod/new-1, node: node-1, image: v3, cpu: 1, startupProbe: {initialDelaySeconds: 5, failureThreshold: 6}, readinessProbe: {}, extraContainers: [{name: second, image: v2, startupProbe: {initialDelaySeconds: 5, failureThreshold: 6}, readinessProbe: {initialDelaySeconds: 5}}]}
  - {at: 5m14.1s, restart: kubelet/node-1}
  - {at: 5m16.2s, set: pod/new-1, grace: 10s}
