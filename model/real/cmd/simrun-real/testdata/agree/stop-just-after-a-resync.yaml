# A stop waits for a relist if the pod has just been resynced, though other pods keep PLEG busy.
apiVersion: simrun/v1
kind: Scenario
duration: 6m38s
seed: 86991675
images: {failing: {exits: 15s, exitCode: 1}}
nodes:
  - {name: node-1, sources: [api, http]}
  - {name: node-2}
pods:
  - {name: api, node: node-2, readinessProbe: {initialDelaySeconds: 5}, initContainers: [{name: init, image: v1}], priorityClassName: system-node-critical}
  - {name: db, node: node-2, restartPolicy: Never}
steps:
  - {at: 11s, create: pod/new-1, node: node-1, image: v2, extraContainers: [{name: second, image: v3, readinessProbe: {}, preStop: 5s}], priorityClassName: system-node-critical}
  - {at: 11.5s, delay: kubelet/node-1/api, for: 10s}
  - {at: 16.5s, create: pod/new-2, node: node-1, image: failing, hostPort: [8080], readinessProbe: {initialDelaySeconds: 5}, restartPolicy: OnFailure}
  - {at: 22.5s, disconnect: kubelet/node-1/http, for: 5s}
  - {at: 2m28s, disconnect: kubelet/node-1/http, for: 4m}
  - {at: 2m58s, delete: pod/new-1, force: true}
  - {at: 2m58.5s, restart: kubelet/node-1, for: 5s}
  - {at: 2m58.6s, delete: pod/new-1, force: true}
  - {at: 3m10.6s, create: pod/new-1, node: node-1, image: v2, extraContainers: [{name: second, image: v3, readinessProbe: {}, preStop: 5s}], priorityClassName: system-node-critical}
  - {at: 3m10.6s, disconnect: kubelet/node-1/api, for: 5s}
