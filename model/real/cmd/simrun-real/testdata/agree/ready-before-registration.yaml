# A kubelet that starts can report its Node as ready before it has registered.
apiVersion: simrun/v1
kind: Scenario
nodes: [a, b]
pods: [{name: db, node: b}]
steps:
  - {at: 10s, reboot: node/a, for: 70s}
  - {at: 10s, fail: kubelet/a, verb: create, count: 10}
  - {at: 20s, when: {event: node.ready}, crash: pod/db}
duration: 3m
