# A kill for a failed probe is no answer to a removal that came meanwhile.
apiVersion: simrun/v1
kind: Scenario
seed: 511620354
images: {late: {ready: 15s}, broken: {ready: never}}
nodes: [{name: node, count: 2, sources: [api, file], cpu: 3, labels: {zone: a}}]
pods: [{name: db, node: node-1, image: late, cpu: 1, nodeSelector: {zone: a}, livenessProbe: {initialDelaySeconds: 5}}]
steps:
  - {at: 10s, restart: kubelet/node-1, for: 2s}
  - {at: 13s, delete: pod/db, force: true}
  - {at: 5m15s, create: pod/new-1, node: node-2, source: file, image: late, cpu: 1, grace: 1m, startupProbe: {failureThreshold: 6}, preStop: 1s}
  - {at: 5m17s, create: pod/new-2, node: node-2, source: file, image: broken, livenessProbe: {initialDelaySeconds: 5}, extraContainers: [{name: second, image: late, readinessProbe: {}}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}, restartPolicy: OnFailure}
  - {at: 5m17.1s, pause: kubelet/node-2/loop, for: 20s}
  - {at: 5m27.7s, when: {event: source.read, actor: kubelet/node-2}, pause: kubelet/node-2/loop, for: 4m}
  - {at: 5m58.7s, delete: pod/new-2}
  - {at: 5m59.2s, set: node/node-2, labels: {zone: b}}
  - {at: 6m1.2s, create: pod/new-2, node: node-2, source: file, image: broken, livenessProbe: {initialDelaySeconds: 5}, extraContainers: [{name: second, image: late, readinessProbe: {}}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}, restartPolicy: OnFailure}
