# A prober that is held up for two periods can make two probes as it resumes.
apiVersion: simrun/v1
kind: Scenario
seed: 57131083
images: {failing: {exits: 15s, exitCode: 1}, broken: {ready: never}}
nodes: [{name: node-1, labels: {zone: a}}]
pods: [{name: db, node: node-1, nodeSelector: {zone: a}, readinessProbe: {}, livenessProbe: {initialDelaySeconds: 5}, initContainers: [{name: init, image: v1}]}]
steps:
  - {at: 5m19.1s, pause: kubelet/node-1/loop, for: 1m}
  - {at: 5m19.1s, create: pod/new-2, node: node-1, image: failing, nodeSelector: {zone: a}, extraContainers: [{name: second, image: broken, startupProbe: {initialDelaySeconds: 5, failureThreshold: 6}}]}
  - {at: 10m56.6s, pause: kubelet/node-1, for: 40s}
  - {at: 10m59.7s, delete: pod/db, force: true}
