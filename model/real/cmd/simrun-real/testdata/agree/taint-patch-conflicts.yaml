# A taint is written even if it is there, and after a conflict only when a back-off has passed.
apiVersion: simrun/v1
kind: Scenario
checks: all
seed: 825443315
images: {stubborn: {stop: 45s}, late: {ready: 15s}, broken: {ready: never}}
nodes: [{name: node-1, cpu: 3}]
pods:
  - {name: api, node: node-1, image: stubborn, cpu: 1, grace: 1m, readinessProbe: {}, initContainers: [{name: init, image: v1}]}
  - {name: db, node: node-1, image: late, cpu: 1, grace: 5s, startupProbe: {failureThreshold: 6}, readinessProbe: {}}
  - {name: cache, node: node-1, cpu: 1, extraContainers: [{name: second, image: stubborn}]}
  - {name: agent, node: node-1, image: late, readinessProbe: {}, preStop: 3s, initContainers: [{name: init, image: late}, {name: sidecar, image: stubborn, sidecar: true}], extraContainers: [{name: second, image: v1, preStop: 1s}]}
steps:
  - {at: 10s, delete: pod/api, force: true}
  - {at: 5m12.6s, create: pod/new-1, node: node-1, image: broken, cpu: 3, grace: 1m, livenessProbe: {}, initContainers: [{name: sidecar, image: v1, readinessProbe: {}, sidecar: true}], extraContainers: [{name: second, image: v3, readinessProbe: {}}]}
  - {at: 5m16.1s, create: pod/new-2, node: node-1, restartPolicy: OnFailure, activeDeadline: 20s}
  - {at: 6m23.2s, partition: node/node-1, for: 7m}
  - {at: 9m28.2s, restart: apiserver, for: 10s}
  - {at: 9m33.2s, delete: pod/new-1}
