# just after a resize
apiVersion: simrun/v1
kind: Scenario
nodes: [{name: a, cpu: 2}]
pods: [{name: old, node: a, cpu: 2}]
steps: [{at: 10s, set: pod/old, cpu: 1}, {when: pod.resized, create: pod/new, node: a, cpu: 1}]
