# A kubelet starts no container until it has listed Services, whose back-off can outlast that of its pods.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
steps:
  - {at: 10s, outage: apiserver, for: 1m}
  - {at: 10s, restart: kubelet/a}
  - {when: {event: gate.opened}, create: pod/web, node: a}
  - {when: {event: gate.opened}, after: 5s, expect: pod/web, running: 1}
