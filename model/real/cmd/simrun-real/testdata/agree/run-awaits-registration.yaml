# A run on the real engine goes on while a kubelet has yet to register, or to report that its Node is ready.
apiVersion: simrun/v1
kind: Scenario
duration: 12m25s
seed: 470519647
images: {stubborn: {stop: 45s}, late: {ready: 15s}, failing: {exits: 15s, exitCode: 1}}
nodes: [{name: node, count: 2, cpu: 3}]
pods:
  - {name: api, node: node-2, image: stubborn, cpu: 1, initContainers: [{name: init, image: late}]}
  - {name: db, node: node-2, cpu: 1, readinessProbe: {initialDelaySeconds: 5}, preStop: 5s, initContainers: [{name: init, image: late}], restartPolicy: Never}
steps:
  - {at: 10s, create: pod/new-1, node: node-2, image: failing, cpu: 1, hostPort: [8080], grace: 5s, priorityClassName: system-node-critical}
  - {at: 11s, crash: pod/api}
  - {at: 13s, create: pod/new-2, node: node-2, cpu: 3, grace: 1m, initContainers: [{name: init, image: v1}], extraContainers: [{name: second, image: v1}]}
  - {at: 5m15s, partition: node/node-2, for: 7m}
  - {at: 5m15s, reboot: node/node-2, for: 40s}
  - {at: 5m17s, delete: pod/new-1, force: true}
  - {at: 8m17.5s, when: {event: api.updated, actor: kubelet/node-2, nth: 2}, after: 1s, partition: node/node-2, for: 1m10s}
  - {at: 8m22.5s, fail: kubelet/node-2, count: 5, applied: true}
  - {at: 8m57.5s, stale: kubelet/node-2/nodes, by: 20s, for: 22s}
  - {at: 8m57.5s, restart: kubelet/node-2, for: 2s}
  - {at: 8m58.5s, reboot: node/node-2, for: 5s}
  - {at: 9m11s, when: {event: config.sent, actor: kubelet/node-2, nth: 2}, fail: kubelet/node-2, verb: create, count: 2, applied: true}
