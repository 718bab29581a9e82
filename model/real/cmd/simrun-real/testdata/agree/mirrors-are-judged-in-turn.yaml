# A cleanup asks whether a pod is still stopping only when it comes to its mirror.
apiVersion: simrun/v1
kind: Scenario
seed: 143419135
images: {stubborn: {stop: 45s}, late: {ready: 15s}, broken: {ready: never}, task: {exits: 20s}}
nodes: [{name: node-1, cpu: 3}]
pods:
  - {name: api, node: node-1, source: http, image: stubborn, cpu: 1, preStop: 3s, initContainers: [{name: init, image: late}], extraContainers: [{name: second, image: late, startupProbe: {initialDelaySeconds: 5, failureThreshold: 6}}], restartPolicy: OnFailure}
  - {name: cache, node: node-1, cpu: 1, readinessProbe: {initialDelaySeconds: 5}, livenessProbe: {}, extraContainers: [{name: second, image: stubborn}]}
steps:
  - {at: 10s, when: {event: source.seen, actor: kubelet/node-1}, delay: kubelet/node-1/http, for: 5s}
  - {at: 10s, create: pod/new-1, node: node-1, source: file, image: task, cpu: 1, startupProbe: {failureThreshold: 6}, livenessProbe: {initialDelaySeconds: 5}, preStop: 3s, restartPolicy: OnFailure}
  - {at: 11s, set: pod/new-1, labels: {app: web}}
  - {at: 43.5s, create: pod/new-2, node: node-1, source: http, image: v3, hostPort: [8080], startupProbe: {failureThreshold: 6}, initContainers: [{name: init, image: v1}], extraContainers: [{name: second, image: v2, readinessProbe: {initialDelaySeconds: 5}, preStop: 5s}], restartPolicy: Never}
  - {at: 45.5s, create: pod/new-3, node: node-1, source: http, image: v2, cpu: 1, hostPort: [8080], initContainers: [{name: init, image: late}], extraContainers: [{name: second, image: v3}]}
  - {at: 3m46.5s, restart: kubelet/node-1, for: 5s}
  - {at: 3m51.6s, delete: pod/new-2}
  - {at: 3m52.6s, corrupt: pod/new-3, for: 40s}
  - {at: 3m53.1s, create: pod/new-5, node: node-1, image: stubborn, cpu: 1, grace: 1m, readinessProbe: {initialDelaySeconds: 5}, preStop: 5s, initContainers: [{name: init, image: late}, {name: sidecar, image: stubborn, livenessProbe: {initialDelaySeconds: 5}, sidecar: true}]}
  - {at: 4m5.1s, create: pod/new-6, node: node-1, source: file, image: broken, cpu: 1, grace: 1m, readinessProbe: {}, livenessProbe: {initialDelaySeconds: 5}, initContainers: [{name: sidecar, image: v1, sidecar: true}]}
  - {at: 4m5.2s, delete: pod/new-6}
  - {at: 4m7.2s, partition: node/node-1, for: 4m}
