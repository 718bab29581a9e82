# After a long pause a kubelet can report its node as not ready.
apiVersion: simrun/v1
kind: Scenario
nodes: [a, b]
pods: [{name: db, node: b}]
steps:
  - {at: 10s, pause: kubelet/a, for: 33s}
  - {at: 11s, when: {event: node.unready}, crash: pod/db}
duration: 80s
