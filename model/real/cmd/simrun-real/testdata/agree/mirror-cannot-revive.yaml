# The server refuses a mirror pod's status in which a finished container waits again.
apiVersion: simrun/v1
kind: Scenario
nodes: [{name: a, labels: {zone: x}}]
pods: [{name: web, node: a, source: file, restartPolicy: OnFailure, nodeSelector: {zone: x}}]
steps:
  - {at: 10s, set: node/a, labels: {zone: z}}
  - {at: 10s, restart: kubelet/a, for: 5s}
  - {at: 10s, fail: kubelet/a, verb: delete, count: 6}
  - {at: 30s, restart: kubelet/a}
  - {at: 31s, set: pod/web, image: v2}
