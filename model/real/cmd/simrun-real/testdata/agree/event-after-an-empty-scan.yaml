# An event that follows a scan of an empty folder brings back old manifests, until the next scan.
apiVersion: simrun/v1
kind: Scenario
seed: 76665596
images: {late: {ready: 15s}, stubborn: {stop: 45s}}
nodes: [{name: node-1, sources: [file]}]
pods: [{name: api, node: node-1, source: file, grace: 1m, readinessProbe: {initialDelaySeconds: 5}, initContainers: [{name: init, image: late}]}]
steps:
  - {at: 15s, disconnect: kubelet/node-1/file, for: 5s}
  - {at: 18.1s, delete: pod/api}
  - {at: 6m22.7s, create: pod/new-1, node: node-1, source: file, image: stubborn, hostPort: [8080], preStop: 3s, initContainers: [{name: init, image: late}]}
  - {at: 6m23.2s, delay: kubelet/node-1/file, for: 20s}
  - {at: 6m24.2s, delete: pod/new-1}
