# A manifest's removal excuses a kill, though it was undone before the kubelet had heard of it.
apiVersion: simrun/v1
kind: Scenario
checks: all
seed: 832418567
images: {broken: {ready: never}}
nodes:
  - {name: node-1, sources: [api, file, http]}
  - {name: node-2}
steps:
  - {at: 2m16.1s, create: pod/new-2, node: node-2, source: file, image: broken, livenessProbe: {}}
  - {at: 2m21.1s, delete: pod/new-2}
  - {at: 2m21.1s, create: pod/new-2, node: node-2, source: file, image: broken, livenessProbe: {}}
  - {at: 2m21.1s, pause: kubelet/node-2/loop, for: 5s}
