# A stale folder goes on changing while its kubelet is paused.
apiVersion: simrun/v1
kind: Scenario
seed: 610905702
images: {stubborn: {stop: 45s}}
nodes: [{name: node-1, cpu: 3}]
pods: [{name: api, node: node-1, source: file, image: stubborn, cpu: 1, grace: 1m, preStop: 1s, initContainers: [{name: init, image: v1}]}]
steps:
  - {at: 10.1s, stale: kubelet/node-1/file, by: 10s, for: 1m1s}
  - {at: 10.1s, restart: kubelet/node-1}
  - {at: 10.2s, pause: kubelet/node-1, for: 40s}
  - {at: 15.2s, set: pod/api, image: v3}
