# A container ends during a pause, and a restart just after that leaves its sandbox running.
apiVersion: simrun/v1
kind: Scenario
seed: 295574927
images: {stubborn: {stop: 45s}, late: {ready: 15s}, failing: {exits: 15s, exitCode: 1}}
nodes: [{name: node-1, cpu: 3}]
pods:
  - {name: api, node: node-1, image: stubborn, cpu: 1, readinessProbe: {}, livenessProbe: {initialDelaySeconds: 5}}
  - {name: cache, node: node-1, image: late, cpu: 1, readinessProbe: {}, priorityClassName: system-node-critical}
steps:
  - {at: 2m13s, set: pod/api, image: late}
  - {at: 2m12s, when: {event: source.seen, actor: kubelet/node-1, nth: 2}, partition: node/node-1, for: 5s}
  - {at: 2m18.1s, when: {event: pod.killed, actor: kubelet/node-1}, pause: kubelet/node-1, for: 40s}
  - {at: 2m20.2s, create: pod/new-3, node: node-1, source: file, image: failing, cpu: 3, grace: 1m, startupProbe: {failureThreshold: 6}, readinessProbe: {}, preStop: 3s, restartPolicy: OnFailure}
  - {at: 2m20.2s, restart: kubelet/node-1, for: 2s}
  - {at: 3m4.3s, when: {event: api.updated, actor: kubelet/node-1}, restart: kubelet/node-1, for: 5s}
