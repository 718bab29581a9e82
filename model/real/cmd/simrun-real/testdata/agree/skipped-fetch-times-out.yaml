# A fetch that began before the edit can be held up by a delay, time out, and put off the next.
apiVersion: simrun/v1
kind: Scenario
duration: 4m1.25s
seed: 94278897
images: {late: {ready: 15s}, failing: {exits: 15s, exitCode: 1}, task: {exits: 20s}}
nodes: [{name: node-1, cpu: 3}]
pods:
  - {name: api, node: node-1, source: http, image: late, cpu: 1, startupProbe: {failureThreshold: 6}, livenessProbe: {}, initContainers: [{name: init, image: late}, {name: sidecar, image: v1, sidecar: true}], extraContainers: [{name: second, image: v1, readinessProbe: {initialDelaySeconds: 5}}]}
  - {name: db, node: node-1, cpu: 1, grace: 5s, readinessProbe: {}, livenessProbe: {}, initContainers: [{name: init, image: late}], restartPolicy: Never}
steps:
  - {at: 48.1s, delete: pod/db}
  - {at: 48.1s, when: {event: config.taken, actor: kubelet/node-1}, reboot: node/node-1, for: 1m10s}
  - {at: 2m51.2s, create: pod/new-1, node: node-1, image: task, cpu: 2, preStop: 1s, initContainers: [{name: init, image: late}], restartPolicy: Never}
  - {at: 2m51.2s, when: {event: config.sent, actor: kubelet/node-1}, after: 50ms, disconnect: kubelet/node-1/http, for: 1m}
  - {at: 2m53.8s, delay: kubelet/node-1/http, for: 20s}
  - {at: 3m4.8s, delete: pod/api}
