# A sync that was cancelled while it waited for a relist asks nothing about its mirror pod.
apiVersion: simrun/v1
kind: Scenario
duration: 6m52.7s
seed: 671476638
images: {stubborn: {stop: 45s}, late: {ready: 15s}, broken: {ready: never}, task: {exits: 20s}}
nodes: [{name: node-1, cpu: 3}]
pods:
  - {name: api, node: node-1, image: stubborn, cpu: 1, grace: 5s, initContainers: [{name: init, image: late}]}
  - {name: db, node: node-1, cpu: 1, grace: 5s, preStop: 1s, extraContainers: [{name: second, image: late}], restartPolicy: OnFailure}
  - {name: cache, node: node-1, source: file, image: late, cpu: 1, grace: 5s, startupProbe: {initialDelaySeconds: 5, failureThreshold: 6}, preStop: 3s, restartPolicy: Never}
  - {name: agent, node: node-1, grace: 1m, startupProbe: {initialDelaySeconds: 5, failureThreshold: 6}, readinessProbe: {initialDelaySeconds: 5}}
steps:
  - {at: 10s, restart: kubelet/node-1, for: 5s}
  - {at: 12s, set: pod/cache, cpu: 500m}
  - {at: 17s, delete: pod/cache}
  - {at: 22s, create: pod/new-1, node: node-1, image: stubborn, cpu: 1, grace: 1m, extraContainers: [{name: second, image: v2, readinessProbe: {}, preStop: 3s}], restartPolicy: Never}
  - {at: 27.5s, create: pod/new-2, node: node-1, cpu: 2, hostPort: [8080], grace: 1m, restartPolicy: OnFailure}
  - {at: 27.5s, when: {event: source.seen, actor: kubelet/node-1}, crash: pod/db}
  - {at: 31.5s, create: pod/new-3, node: node-1, image: task, hostPort: [8080], preStop: 3s, extraContainers: [{name: second, image: v1}]}
  - {at: 31.5s, create: pod/new-4, node: node-1, image: late, cpu: 3, hostPort: [8080], livenessProbe: {initialDelaySeconds: 5}, restartPolicy: Never}
  - {at: 31.5s, restart: kubelet/node-1, for: 2s}
  - {at: 1m32.5s, evict: pod/db}
  - {at: 1m32.5s, evict: pod/new-3}
  - {at: 1m37.5s, delete: pod/new-3}
  - {at: 6m37.6s, evict: pod/agent}
  - {at: 6m42.6s, create: pod/new-3, node: node-1, image: task, hostPort: [8080], preStop: 3s, extraContainers: [{name: second, image: v1}]}
  - {at: 6m42.7s, create: pod/new-5, node: node-1, source: file, image: stubborn, cpu: 1, preStop: 3s, extraContainers: [{name: second, image: broken, startupProbe: {initialDelaySeconds: 5, failureThreshold: 6}}]}
