# The sync that follows a pod's own relist does not wait for another.
apiVersion: simrun/v1
kind: Scenario
seed: 477708991
images: {failing: {exits: 15s, exitCode: 1}, stubborn: {stop: 45s}}
nodes: [{name: node-1, labels: {zone: a}}]
steps:
  - {at: 10s, create: pod/new-1, node: node-1, image: failing, nodeSelector: {zone: a}, livenessProbe: {}, preStop: 3s, initContainers: [{name: init, image: v1}, {name: sidecar, image: stubborn, readinessProbe: {}, preStop: 5s, sidecar: true}]}
  - {at: 10s, when: {event: pod.started, actor: kubelet/node-1}, fail: kubelet/node-1, count: 3}
