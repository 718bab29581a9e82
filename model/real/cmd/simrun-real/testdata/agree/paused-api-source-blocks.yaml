# A kubelet whose API source is paused does not notice a broken watch until the pause ends.
apiVersion: simrun/v1
kind: Scenario
seed: 137447520
images: {broken: {ready: never}, failing: {exits: 15s, exitCode: 1}}
nodes: [{name: node-1}]
pods: [{name: db, node: node-1, source: http, livenessProbe: {initialDelaySeconds: 5}, restartPolicy: OnFailure}]
steps:
  - {at: 2m15s, create: pod/new-1, node: node-1, image: broken, readinessProbe: {}, preStop: 3s, priorityClassName: system-node-critical}
  - {at: 2m16s, pause: kubelet/node-1/api, for: 4m}
  - {at: 2m46s, delete: pod/db}
  - {at: 2m53s, restart: apiserver, for: 20s}
  - {at: 5m53.1s, delete: pod/db}
  - {at: 5m53.1s, when: {event: config.taken, actor: kubelet/node-1}, delay: kubelet/node-1/api, for: 4m}
  - {at: 5m56.1s, create: pod/new-3, node: node-1, image: failing, startupProbe: {failureThreshold: 6}, readinessProbe: {}}
