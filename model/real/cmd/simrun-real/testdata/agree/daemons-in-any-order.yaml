# A DaemonSet's first pod may be for any node.
apiVersion: simrun/v1
kind: Scenario
nodes: [a, b, c]
steps: [{at: 1s, create: ds/agent}, {at: 10s, delete: pod, of: ds/agent}, {at: 10.1s, always: node/a, pods: 1}]
