# A replaced static pod's status finds its successor's mirror pod, and is dropped.
apiVersion: simrun/v1
kind: Scenario
seed: 323649720
images: {stubborn: {stop: 45s}}
nodes: [{name: node, count: 2}]
pods:
  - {name: db, node: node-1, source: file, grace: 1m}
  - {name: cache, node: node-1, source: file, grace: 5s, preStop: 1s, initContainers: [{name: sidecar, image: stubborn, sidecar: true}], restartPolicy: OnFailure}
steps:
  - {at: 10s, corrupt: pod/db, for: 30s}
  - {at: 10s, set: pod/cache, image: v3}
  - {at: 11s, delete: pod/cache}
  - {at: 16s, create: pod/cache, node: node-1, source: file, grace: 5s, preStop: 1s, initContainers: [{name: sidecar, image: stubborn, sidecar: true}], restartPolicy: OnFailure}
