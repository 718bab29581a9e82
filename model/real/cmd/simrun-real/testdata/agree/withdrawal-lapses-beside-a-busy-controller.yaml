# A withdrawal that was undone long ago excuses no kill, though the node lifecycle controller has been busy since.
apiVersion: simrun/v1
kind: Scenario
checks: all
seed: 549808723
images: {stubborn: {stop: 45s}, failing: {exits: 15s, exitCode: 1}}
nodes: [{name: node, count: 2}]
steps:
  - {at: 5m24.5s, fail: kubelet/node-2, verb: create, applied: true}
  - {at: 8m26s, create: pod/new-2, node: node-2, source: file, image: stubborn, initContainers: [{name: sidecar, image: v1, preStop: 5s, sidecar: true}]}
  - {at: 8m26s, delete: pod/new-2}
  - {at: 8m27s, create: pod/new-2, node: node-2, source: file, image: stubborn, initContainers: [{name: sidecar, image: v1, preStop: 5s, sidecar: true}]}
  - {at: 11m28s, create: pod/new-3, node: node-2, source: file, image: failing}
  - {at: 11m28s, corrupt: pod/new-2, for: 20s}
