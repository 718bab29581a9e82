# A sync that was cancelled while it waited for a relist asks nothing about its mirror pod.
apiVersion: simrun/v1
kind: Scenario
seed: 671476638
images: {stubborn: {stop: 45s}, late: {ready: 15s}}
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
