# A cleanup drops the status of a pod that has been removed, and the next few are not sent.
apiVersion: simrun/v1
kind: Scenario
seed: 871390574
images: {late: {ready: 15s}}
nodes: [{name: node-1, cpu: 3, labels: {zone: a}}]
pods:
  - {name: api, node: node-1, cpu: 1, hostPort: [8080], nodeSelector: {zone: a}, readinessProbe: {}}
  - {name: db, node: node-1, cpu: 1, nodeSelector: {zone: a}, startupProbe: {initialDelaySeconds: 5, failureThreshold: 6}, preStop: 1s}
steps:
  - {at: 10s, delete: pod/db, force: true}
  - {at: 15s, create: pod/new-1, node: node-1, image: v3, cpu: 2, hostPort: [8080], nodeSelector: {zone: a}, livenessProbe: {}, preStop: 1s, initContainers: [{name: init, image: late}]}
  - {at: 10s, when: {event: source.read, actor: kubelet/node-1}, after: 10ms, fail: kubelet/node-1, count: 2}
