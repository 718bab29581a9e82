# The sync loop begins before the first relist has ended, and a new worker waits for that.
apiVersion: simrun/v1
kind: Scenario
seed: 970675548
images: {stubborn: {stop: 45s}, late: {ready: 15s}, failing: {exits: 15s, exitCode: 1}}
nodes: [{name: node-1}]
pods:
  - {name: api, node: node-1, image: stubborn, hostPort: [8080]}
  - {name: db, node: node-1, source: file, image: late, readinessProbe: {}}
steps:
  - {at: 10s, reboot: node/node-1, for: 7m}
  - {at: 5m13.6s, when: {event: config.taken, actor: kubelet/node-1}, after: 50ms, reboot: node/node-1, for: 1m10s}
  - {at: 6m15.7s, create: pod/new-2, node: node-1, source: file, image: failing, initContainers: [{name: init, image: v1}], extraContainers: [{name: second, image: late, livenessProbe: {}}]}
