# A watch that goes on from a streamed list is open at once, so an outage ends it as a very short one, and the kubelet lists again.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
steps:
  - {at: 10s, restart: kubelet/a}
  - {when: {event: source.seen}, outage: apiserver, for: 500ms}
  - {when: {event: informer.relisted, object: kubelet/a/api}, create: pod/web, node: a}
