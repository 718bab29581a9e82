# A kubelet that starts paused makes its first runtime calls only afterwards, which sets the phase of its cleanups.
apiVersion: simrun/v1
kind: Scenario
seed: 283643564
images: {stubborn: {stop: 45s}, late: {ready: 15s}, failing: {exits: 15s, exitCode: 1}}
nodes: [{name: node-1}]
pods: [{name: api, node: node-1, image: stubborn, hostPort: [8080], grace: 5s}]
steps:
  - {at: 10s, when: {event: pod.killed, actor: kubelet/node-1}, after: 10ms, pause: kubelet/node-1, for: 1m}
  - {at: 10.1s, evict: pod/api}
  - {at: 10.1s, restart: kubelet/node-1, for: 2s}
  - {at: 10.2s, create: pod/new-1, node: node-1, source: file, image: stubborn, grace: 5s, readinessProbe: {initialDelaySeconds: 5}, preStop: 3s, initContainers: [{name: init, image: late}, {name: sidecar, image: stubborn, readinessProbe: {}, sidecar: true}]}
  - {at: 21.2s, create: pod/new-2, node: node-1, source: file, image: failing, grace: 5s, readinessProbe: {}}
  - {at: 36.2s, partition: node/node-1, for: 7m}
  - {at: 36.2s, create: pod/new-3, node: node-1, image: failing, grace: 1m}
  - {at: 36.2s, when: {event: pod.killed, actor: kubelet/node-1}, after: 50ms, restart: kubelet/node-1}
  - {at: 37.2s, delete: pod/new-3, force: true}
  - {at: 52.8s, set: pod/new-1, image: v1}
  - {at: 53.3s, restart: kubelet/node-1, for: 2s}
