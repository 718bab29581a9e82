# A pod that has ended is given its newest version at the next sync tick.
apiVersion: simrun/v1
kind: Scenario
seed: 443402965
nodes: [{name: node, count: 2, labels: {zone: a}}]
deployments: [{name: web, replicas: 2, nodeSelector: {zone: a}, maxSurge: 2, maxUnavailable: 2}]
steps:
  - {at: 10s, create: pod/new-1, node: node-2, nodeSelector: {zone: a}}
  - {at: 10.1s, restart: kubelet/node-2}
  - {at: 10.1s, delete: pod/new-1, force: true}
  - {at: 12.1s, partition: node/node-2, for: 40s}
  - {at: 5m17.1s, create: pod/new-2, node: node-2, nodeSelector: {zone: a}}
  - {at: 5m17.2s, restart: kubelet/node-2}
  - {at: 5m22.2s, stale: kubelet/node-2/api, by: 1m, for: 7s}
  - {at: 5m17.1s, when: {event: gate.opened, actor: kubelet/node-2}, after: 50ms, restart: kubelet/node-2, for: 5s}
  - {at: 5m27.2s, create: pod/new-3, node: node-2, nodeSelector: {zone: a}}
  - {at: 7m28.2s, restart: kubelet/node-2, for: 5s}
  - {at: 7m33.2s, create: pod/new-1, node: node-2, nodeSelector: {zone: a}}
  - {at: 7m35.2s, delete: pod/new-1}
  - {at: 7m40.2s, stale: kubelet/node-2/api, by: 40s, for: 25s}
  - {at: 7m40.2s, restart: kubelet/node-2, for: 5s}
  - {at: 7m45.3s, create: pod/new-4, node: node-2, nodeSelector: {zone: a}}
  - {at: 7m46.3s, partition: node/node-2, for: 30s}
  - {at: 7m46.3s, create: pod/new-5, node: node-2, nodeSelector: {zone: a}}
  - {at: 7m47.3s, set: node/node-2, labels: {zone: b}}
  - {at: 7m47.3s, restart: kubelet/node-2, for: 2s}
  - {at: 7m47.3s, create: pod/new-6, node: node-2, nodeSelector: {zone: a}}
  - {at: 8m47.4s, delete: pod/new-5, force: true}
  - {at: 8m47.4s, when: {event: config.sent, actor: kubelet/node-2}, partition: node/node-2, for: 10s}
  - {at: 8m49.4s, create: pod/new-7, node: node-2, nodeSelector: {zone: a}}
