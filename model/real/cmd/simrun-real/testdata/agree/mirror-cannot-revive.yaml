# The server refuses a mirror pod's status in which a finished container waits again.
apiVersion: simrun/v1
kind: Scenario
seed: 972644422
nodes: [{name: node, count: 2, cpu: 3, labels: {zone: a}}]
pods:
  - {name: api, node: node-2, source: file, cpu: 1, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}, restartPolicy: OnFailure}
  - {name: db, node: node-2, cpu: 1, nodeSelector: {zone: a}, grace: 5s}
  - {name: cache, node: node-1, cpu: 1, nodeSelector: {zone: a}, grace: 1m, preStop: 1s}
  - {name: agent, node: node-1, readinessProbe: {}, livenessProbe: {initialDelaySeconds: 5}, preStop: 1s, priorityClassName: system-node-critical, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
steps:
  - {at: 2m26.1s, set: node/node-2, labels: {zone: b}}
  - {at: 2m26.1s, restart: kubelet/node-2, for: 5s}
  - {at: 2m37.6s, restart: kubelet/node-2}
  - {at: 2m38.6s, set: pod/api, image: v2}
  - {at: 2m40.6s, delete: pod/api}
