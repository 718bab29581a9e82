# A rejected pod is started once a look for it has met its namesake, and its status is dropped.
apiVersion: simrun/v1
kind: Scenario
nodes: [{name: a, labels: {zone: b}}]
steps:
  - {at: 10s, when: {event: api.updated, actor: kubelet/a}, disconnect: kubelet/a/api, for: 30s}
  - {at: 10s, create: pod/web, node: a, nodeSelector: {zone: a}}
  - {at: 11s, delete: pod/web, force: true}
  - {at: 11s, create: pod/web, node: a, nodeSelector: {zone: a}}
