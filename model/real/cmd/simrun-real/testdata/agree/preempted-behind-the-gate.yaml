# No container is collected while the first batch of a source is still preempting.
apiVersion: simrun/v1
kind: Scenario
images: {stubborn: {stop: 5m}}
nodes: [{name: a, cpu: 2}]
pods: [{name: db, node: a, cpu: 1, grace: 90s, initContainers: [{name: sidecar, image: stubborn, sidecar: true}]}]
steps:
  - {at: 10s, restart: kubelet/a}
  - {at: 10s, delay: kubelet/a/file, for: 10s}
  - {at: 10.5s, create: pod/agent, node: a, source: file, cpu: 2}
