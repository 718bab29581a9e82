# A status with no containers is accepted for a mirror pod that has finished.
apiVersion: simrun/v1
kind: Scenario
nodes: [{name: a, labels: {zone: x}}]
pods: [{name: web, node: a, source: file, restartPolicy: OnFailure, nodeSelector: {zone: x}}]
steps:
  - {at: 10s, set: node/a, labels: {zone: z}}
  - {at: 10s, restart: kubelet/a, for: 2s}
  - {at: 18s, set: pod/web, image: v2}
