# The status manager keeps a tick that came while a partition held a reply.
apiVersion: simrun/v1
kind: Scenario
duration: 7m21.5s
seed: 753546368
nodes:
  - {name: node-1, sources: [api, file], labels: {zone: a}}
  - {name: node-2, labels: {zone: a}}
pods: [{name: cache, node: node-2, nodeSelector: {zone: a}, readinessProbe: {}, restartPolicy: OnFailure}]
steps:
  - {at: 11s, set: node/node-2, labels: {zone: b}}
  - {at: 11.5s, partition: node/node-2, for: 7m}
  - {at: 21.6s, when: {event: api.updated, actor: kubelet/node-2}, partition: node/node-2, for: 1m10s}
  - {at: 34.2s, fail: kubelet/node-2, verb: create, count: 10}
  - {at: 1m42.2s, when: {event: process.started, actor: kubelet/node-2}, after: 10ms, restart: kubelet/node-2, for: 2s}
  - {at: 1m43.2s, reboot: node/node-2, for: 1m10s}
