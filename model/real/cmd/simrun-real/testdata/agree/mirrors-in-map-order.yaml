# A new kubelet makes its mirror pods in no order, so a failure can fall on any.
apiVersion: simrun/v1
kind: Scenario
seed: 695521618
images: {stubborn: {stop: 45s}}
nodes: [{name: node, count: 2, cpu: 3}]
pods: [{name: cache, node: node-1, source: http, cpu: 1, startupProbe: {failureThreshold: 6}, livenessProbe: {}, extraContainers: [{name: second, image: v1, readinessProbe: {}, preStop: 1s}], restartPolicy: OnFailure}]
steps:
  - {at: 5m15.2s, create: pod/new-3, node: node-1, source: http, image: v2, cpu: 1, startupProbe: {initialDelaySeconds: 5, failureThreshold: 6}}
  - {at: 8m15.8s, partition: node/node-1, for: 7m}
  - {at: 8m51.8s, restart: kubelet/node-1, for: 2s}
  - {at: 8m52.8s, fail: kubelet/node-1, verb: create, count: 2}
  - {at: 9m2.9s, create: pod/new-5, node: node-1, source: http, image: stubborn, cpu: 3, hostPort: [8080], grace: 1m, livenessProbe: {}, preStop: 3s, initContainers: [{name: init, image: v1}], extraContainers: [{name: second, image: stubborn, readinessProbe: {}, livenessProbe: {}}]}
