# A status that is written again after a failure need not come first in its batch.
apiVersion: simrun/v1
kind: Scenario
seed: 300429837
images: {late: {ready: 15s}, failing: {exits: 15s, exitCode: 1}, task: {exits: 20s}}
nodes: [{name: node, count: 2, cpu: 3, labels: {zone: a}}]
steps:
  - {at: 2m53.6s, create: pod/new-4, node: node-1, image: failing, nodeSelector: {zone: a}, livenessProbe: {initialDelaySeconds: 5}}
  - {at: 3m53.7s, create: pod/new-5, node: node-1, image: late, cpu: 3, nodeSelector: {zone: a}, readinessProbe: {initialDelaySeconds: 5}, restartPolicy: OnFailure}
  - {at: 3m53.7s, when: {event: source.read, actor: kubelet/node-1}, restart: kubelet/node-1}
  - {at: 3m54.7s, set: node/node-1, labels: {zone: b}}
  - {at: 3m54.7s, restart: kubelet/node-1}
  - {at: 3m54.7s, delete: pod/new-4}
  - {at: 4m5.7s, fail: kubelet/node-1, applied: true}
  - {at: 4m5.7s, when: {event: api.updated, actor: kubelet/node-1}, reboot: node/node-1, for: 7m}
  - {at: 4m6.7s, create: pod/new-6, node: node-1, image: task, cpu: 1, nodeSelector: {zone: a}, grace: 5s, priorityClassName: system-node-critical}
