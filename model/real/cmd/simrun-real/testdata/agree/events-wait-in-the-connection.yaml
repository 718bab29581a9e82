# A fault that the second of three events sets off cannot hold back the third, which has arrived.
apiVersion: simrun/v1
kind: Scenario
seed: 337953809
images: {stubborn: {stop: 45s}}
nodes: [{name: node, count: 2, cpu: 3, labels: {zone: a}}]
steps:
  - {at: 42s, create: pod/new-2, node: node-2, image: v2, cpu: 3, nodeSelector: {zone: a}, grace: 5s, activeDeadline: 1m}
  - {at: 6m24.5s, delay: kubelet/node-2/api, for: 30s}
  - {at: 6m24.5s, when: {event: source.read, actor: kubelet/node-2, nth: 2}, partition: node/node-2, for: 5s}
  - {at: 6m24.5s, delete: pod/new-2, force: true}
  - {at: 6m26.5s, create: pod/new-3, node: node-2, image: stubborn, cpu: 1, grace: 5s, readinessProbe: {initialDelaySeconds: 5}, livenessProbe: {}, preStop: 5s, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}, restartPolicy: Never, activeDeadline: 20s}
