# Two statuses that find the status manager waiting give it two batches, so a write that fails is made again at once.
apiVersion: simrun/v1
kind: Scenario
seed: 222670162
images: {broken: {ready: never}}
nodes: [{name: node-1, cpu: 3}]
steps:
  - {at: 3m14.5s, create: pod/new-2, node: node-1, image: broken, grace: 1m, priorityClassName: system-node-critical}
  - {at: 3m14.6s, restart: kubelet/node-1}
  - {at: 3m14.7s, delete: pod/new-2}
  - {at: 3m16.2s, fail: kubelet/node-1, verb: update, count: 6, applied: true}
