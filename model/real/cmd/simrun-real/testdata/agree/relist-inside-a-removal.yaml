# A relist that comes while the sync loop removes a preempted pod's containers takes an earlier run for the last.
apiVersion: simrun/v1
kind: Scenario
duration: 6m
seed: 521054834
images: {stubborn: {stop: 45s}, broken: {ready: never}, task: {exits: 20s}, failing: {exits: 15s, exitCode: 1}, late: {ready: 15s}}
nodes: [{name: node, count: 2, cpu: 3}]
pods:
  - {name: api, node: node-2, cpu: 1, grace: 5s, initContainers: [{name: sidecar, image: stubborn, readinessProbe: {}, sidecar: true}]}
  - {name: db, node: node-2, cpu: 1, extraContainers: [{name: second, image: stubborn, preStop: 1s}], restartPolicy: OnFailure}
  - {name: cache, node: node-1, source: file, cpu: 1, grace: 5s, livenessProbe: {initialDelaySeconds: 5}}
steps:
  - {at: 10s, reboot: node/node-2, for: 2s}
  - {at: 10s, set: pod/db, grace: 10s}
  - {at: 15s, delay: kubelet/node-2/nodes, for: 2s}
  - {at: 15.1s, delete: pod/db, force: true}
  - {at: 21.1s, create: pod/new-1, node: node-2, cpu: 3, readinessProbe: {}, initContainers: [{name: sidecar, image: stubborn, readinessProbe: {initialDelaySeconds: 5}, sidecar: true}]}
  - {at: 21.1s, restart: kubelet/node-2}
  - {at: 26.1s, set: pod/api, image: stubborn}
  - {at: 21.1s, when: {event: pod.starting, actor: kubelet/node-2}, disconnect: kubelet/node-2/nodes, for: 5s}
  - {at: 33.1s, create: pod/new-2, node: node-2, image: task, cpu: 1, grace: 5s}
  - {at: 21.1s, when: {event: config.taken, actor: kubelet/node-2}, restart: kubelet/node-2, for: 5s}
  - {at: 5m36.1s, create: pod/new-3, node: node-2, image: task, cpu: 1, grace: 1m, startupProbe: {failureThreshold: 6}, priorityClassName: system-node-critical}
  - {at: 5m36.2s, create: pod/new-4, node: node-2, image: broken, cpu: 3, grace: 1m, startupProbe: {failureThreshold: 6}, readinessProbe: {}, priorityClassName: system-node-critical, restartPolicy: Never}
  - {at: 5m36.2s, restart: kubelet/node-2}
  - {at: 5m36.7s, delete: pod/new-3, force: true}
