# A static pod that came back as finished has no worker, and still fails at its deadline.
apiVersion: simrun/v1
kind: Scenario
seed: 3605031
images: {late: {ready: 15s}}
nodes: [{name: node-1, cpu: 3, labels: {zone: a}}]
steps:
  - {at: 1m19s, when: {event: api.updated, actor: kubelet/node-1, nth: 2}, restart: kubelet/node-1, for: 2s}
  - {at: 1m20s, create: pod/new-2, node: node-1, source: file, preStop: 3s, extraContainers: [{name: second, image: late}], restartPolicy: OnFailure, activeDeadline: 1m}
  - {at: 1m30s, delete: pod/new-2}
  - {at: 1m32s, create: pod/new-2, node: node-1, source: file, preStop: 3s, extraContainers: [{name: second, image: late}], restartPolicy: OnFailure, activeDeadline: 1m}
