# Relists come less often while many pods change, so a final phase can miss a restart.
apiVersion: simrun/v1
kind: Scenario
seed: 890587370
images: {failing: {exits: 15s, exitCode: 1}, late: {ready: 15s}, broken: {ready: never}}
nodes: [{name: node, count: 2, labels: {zone: a}}]
pods:
  - {name: db, node: node-2, grace: 5s, readinessProbe: {}, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}, restartPolicy: OnFailure}
  - {name: cache, node: node-2, source: file, grace: 5s, readinessProbe: {}, restartPolicy: OnFailure}
steps:
  - {at: 15s, create: pod/new-2, node: node-2, hostPort: [8080], nodeSelector: {zone: a}, readinessProbe: {}, livenessProbe: {}, restartPolicy: OnFailure}
  - {at: 20s, restart: apiserver}
  - {at: 21s, create: pod/new-3, node: node-2, image: late, grace: 5s, readinessProbe: {}, priorityClassName: system-node-critical, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}, restartPolicy: OnFailure}
  - {at: 5m29.2s, fail: kubelet/node-2, verb: create, count: 3}
  - {at: 5m29.3s, reboot: node/node-2, for: 1m}
  - {at: 5m31.3s, create: pod/new-1, node: node-2, source: file, image: failing, grace: 1m, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}
  - {at: 8m31.8s, restart: kubelet/node-2, for: 2s}
  - {at: 8m31.9s, create: pod/new-4, node: node-2, source: file, image: broken, readinessProbe: {}, livenessProbe: {initialDelaySeconds: 5}}
  - {at: 8m32.9s, set: node/node-2, labels: {zone: b}}
  - {at: 8m31.8s, when: {event: config.sent, actor: kubelet/node-2}, restart: kubelet/node-2}
  - {at: 8m35s, set: pod/new-4, cpu: 2}
  - {at: 8m41.6s, restart: kubelet/node-2}
