# A pause puts off a scan of the manifests, and not the ticker.
apiVersion: simrun/v1
kind: Scenario
seed: 425394476
images: {failing: {exits: 15s, exitCode: 1}}
nodes: [{name: node-1}]
pods: [{name: api, node: node-1, source: file, readinessProbe: {}}]
steps:
  - {at: 15s, set: pod/api, image: failing}
  - {at: 15s, pause: kubelet/node-1, for: 40s}
  - {at: 51s, disconnect: kubelet/node-1/file, for: 30s}
