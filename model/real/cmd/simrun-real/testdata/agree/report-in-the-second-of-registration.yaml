# A status report within the second in which the kubelet created its Node changes nothing, and so sets off no step.
apiVersion: simrun/v1
kind: Scenario
duration: 40s
nodes: [a]
steps:
  - {at: 10s, delete: node/a}
  - {at: 11s, restart: kubelet/a}
  - {at: 11s, when: {event: api.updated, actor: kubelet/a}, create: pod/web, node: a}
