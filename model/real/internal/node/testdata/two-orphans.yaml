apiVersion: simrun/v1
kind: Scenario
name: two-orphans
description: One cleanup kills both of the pods that went while the kubelet was down.
pods: [{name: web, node: node-1}, {name: db, node: node-1}]
steps:
  - {at: 5s, restart: kubelet/node-1, for: 5s}
  - {at: 6s, delete: pod/web, force: true}
  - {at: 6s, delete: pod/db, force: true}
  - {at: 20s, expect: pod/web, running: 0}
  - {at: 20s, expect: pod/db, running: 0}
