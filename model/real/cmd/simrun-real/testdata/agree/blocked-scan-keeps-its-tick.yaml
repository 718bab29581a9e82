# A scan of the folder that was due while the feed was held up follows as soon as that ends.
apiVersion: simrun/v1
kind: Scenario
seed: 706563154
images: {late: {ready: 15s}, stubborn: {stop: 45s}, broken: {ready: never}}
nodes: [{name: node-1, sources: [file]}]
pods: [{name: cache, node: node-1, source: file, image: late, readinessProbe: {}, initContainers: [{name: init, image: v1}, {name: sidecar, image: stubborn, sidecar: true}]}]
steps:
  - {at: 10s, delay: kubelet/node-1/file, for: 4m}
  - {at: 21s, set: pod/cache, image: broken}
  - {at: 21s, stale: kubelet/node-1/file, by: 40s, for: 41s}
  - {at: 21s, restart: kubelet/node-1}
