# After a reboot, a pod's own relist waits while the others are inspected, and misses its init container.
apiVersion: simrun/v1
kind: Scenario
seed: 274609966
images: {late: {ready: 15s}, task: {exits: 20s}}
nodes: [{name: node-1}]
pods:
  - {name: api, node: node-1, source: file, image: late, readinessProbe: {}, initContainers: [{name: init, image: v1}]}
  - {name: db, node: node-1, startupProbe: {failureThreshold: 6}, readinessProbe: {}}
  - {name: cache, node: node-1, grace: 1m, startupProbe: {failureThreshold: 6}, readinessProbe: {}, preStop: 5s, priorityClassName: system-node-critical, restartPolicy: OnFailure}
  - {name: agent, node: node-1, initContainers: [{name: init, image: v1}]}
steps:
  - {at: 3m12.1s, create: pod/new-2, node: node-1}
  - {at: 3m13.1s, reboot: node/node-1, for: 20s}
  - {at: 3m13.6s, create: pod/new-3, node: node-1, startupProbe: {failureThreshold: 6}, preStop: 5s, activeDeadline: 1m}
  - {at: 3m19.1s, create: pod/new-4, node: node-1, source: file, image: task, grace: 1m, preStop: 5s, initContainers: [{name: init, image: v1}]}
