# An http source that finds the same text sends nothing.
apiVersion: simrun/v1
kind: Scenario
seed: 837043187
images: {late: {ready: 15s}, stubborn: {stop: 45s}}
nodes: [{name: node-1, cpu: 3, labels: {zone: a}}]
pods:
  - {name: api, node: node-1, source: http, cpu: 1, preStop: 1s, initContainers: [{name: init, image: late}, {name: sidecar, image: v1, readinessProbe: {}, sidecar: true}]}
  - {name: cache, node: node-1, source: http, image: stubborn, cpu: 1, grace: 5s, initContainers: [{name: sidecar, image: stubborn, sidecar: true}], restartPolicy: OnFailure}
steps:
  - {at: 10s, when: {event: source.read, actor: kubelet/node-1}, crash: pod/cache}
  - {at: 15s, delete: pod/api}
  - {at: 21s, create: pod/api, node: node-1, source: http, cpu: 1, preStop: 1s, initContainers: [{name: init, image: late}, {name: sidecar, image: v1, readinessProbe: {}, sidecar: true}]}
  - {at: 26.1s, partition: node/node-1, for: 1m}
