# With no Node, each admission waits for the runtime, so a restart can come before the gate opens.
apiVersion: simrun/v1
kind: Scenario
seed: 265115533
nodes:
  - {name: node-1, sources: [api, http], cpu: 3, labels: {zone: a}}
  - {name: node-2, sources: [http], cpu: 3, labels: {zone: a}}
steps:
  - {at: 2m26.7s, when: {event: gate.opened, actor: kubelet/node-2, nth: 2}, reboot: node/node-2, for: 1m10s}
  - {at: 2m31.7s, create: pod/new-5, node: node-2, source: http, image: v3, hostPort: [8080], grace: 5s, initContainers: [{name: init, image: v1}], activeDeadline: 1m}
  - {at: 2m26.7s, when: {event: config.taken, actor: kubelet/node-2, nth: 2}, restart: kubelet/node-2, for: 5s}
  - {at: 2m50.8s, restart: kubelet/node-2, for: 5s}
