# A preemption waits out its patience for a victim that is being stopped as an orphan.
apiVersion: simrun/v1
kind: Scenario
seed: 209828385
images: {stubborn: {stop: 45s}, late: {ready: 15s}}
nodes:
  - {name: node-1, sources: [api, file, http], cpu: 3}
  - {name: node-2, cpu: 3}
pods: [{name: db, node: node-2, cpu: 1, initContainers: [{name: sidecar, image: stubborn, preStop: 5s, sidecar: true}]}]
steps:
  - {at: 33s, create: pod/new-3, node: node-2, source: file, image: late, cpu: 3}
  - {at: 33s, restart: kubelet/node-2}
  - {at: 38.1s, set: pod/new-3, labels: {app: web}}
