# Some of the failures that are injected into a kubelet go on its feed of Services.
apiVersion: simrun/v1
kind: Scenario
duration: 7m25.5s
seed: 277898158
images: {late: {ready: 15s}, stubborn: {stop: 45s}, broken: {ready: never}, task: {exits: 20s}, failing: {exits: 15s, exitCode: 1}}
nodes: [{name: node-1, cpu: 3}]
pods:
  - {name: api, node: node-1, image: late, cpu: 1, grace: 5s}
  - {name: db, node: node-1, image: stubborn, cpu: 1, grace: 1m, readinessProbe: {initialDelaySeconds: 5}, initContainers: [{name: init, image: v1}], extraContainers: [{name: second, image: v1}], priorityClassName: system-node-critical, restartPolicy: Never}
  - {name: cache, node: node-1, cpu: 1, readinessProbe: {}}
  - {name: agent, node: node-1, grace: 5s, priorityClassName: system-node-critical, restartPolicy: Never}
steps:
  - {at: 10s, evict: pod/db}
  - {at: 10.5s, create: pod/new-1, node: node-1, image: broken, cpu: 3, grace: 5s, livenessProbe: {}, initContainers: [{name: init, image: v1}, {name: sidecar, image: stubborn, readinessProbe: {initialDelaySeconds: 5}, preStop: 1s, sidecar: true}], priorityClassName: system-node-critical}
  - {at: 10.5s, restart: kubelet/node-1}
  - {at: 15.5s, partition: node/node-1, for: 7m}
  - {at: 16.5s, create: pod/new-2, node: node-1, image: task, cpu: 1, priorityClassName: system-node-critical}
  - {at: 19s, evict: pod/new-1}
  - {at: 29.5s, fail: kubelet/node-1, count: 5, applied: true}
  - {at: 29.5s, partition: node/node-1, for: 20s}
  - {at: 2m35.5s, set: pod/api, image: v3}
  - {at: 2m35.5s, delete: pod/api}
  - {at: 2m40.5s, delete: pod/api, force: true}
  - {at: 2m45.5s, create: pod/new-3, node: node-1, image: failing, cpu: 3, preStop: 3s, initContainers: [{name: init, image: late}, {name: sidecar, image: stubborn, sidecar: true}]}
  - {at: 2m45.5s, restart: kubelet/node-1, for: 2s}
  - {at: 2m47.5s, fail: kubelet/node-1, count: 6, applied: true}
  - {at: 2m47.5s, set: pod/cache, grace: 10s}
  - {at: 2m48s, delete: pod/cache}
  - {at: 3m49s, delete: pod/new-3}
  - {at: 3m49s, delete: pod/new-3, force: true}
