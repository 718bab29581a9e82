# A sync that follows the kill of an orphan may still see its sandbox.
apiVersion: simrun/v1
kind: Scenario
images: {stubborn: {stop: 45s}}
nodes: [a]
pods: [{name: web, node: a, source: file, initContainers: [{name: sidecar, image: stubborn, sidecar: true}]}]
steps:
  - {at: 10s, restart: kubelet/a}
  - {at: 10.5s, corrupt: pod/web, for: 5s}
