# The Node of a standalone kubelet is never tainted for its silence.
apiVersion: simrun/v1
kind: Scenario
duration: 3m
nodes: [{name: a, sources: [file]}, b]
pods: [{name: web, node: b}]
steps: [{at: 1s, set: node/b, taints: []}, {at: 2s, when: {event: node.tainted}, crash: pod/web}]
