# A status that says only that the sandbox is ready has no QoS class, so the mirror of an earlier pod takes it.
apiVersion: simrun/v1
kind: Scenario
seed: 405739584
images: {late: {ready: 15s}}
nodes: [{name: node, count: 2, cpu: 3, labels: {zone: a}}]
pods: [{name: agent, node: node-1, source: http, initContainers: [{name: init, image: late}], restartPolicy: Never}]
steps:
  - {at: 10s, fail: kubelet/node-1, verb: delete, count: 2}
  - {at: 3m16.5s, restart: kubelet/node-1}
  - {at: 3m17s, disconnect: kubelet/node-1/api, for: 1m}
  - {at: 4m2.2s, set: pod/agent, cpu: 500m}
