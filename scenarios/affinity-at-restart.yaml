apiVersion: simrun/v1
kind: Scenario
name: affinity-at-restart
description: >-
  A node loses a label that a running pod required. Nothing happens until the kubelet restarts, admits
  the pod again and kills it (kubernetes#123980). Every release from 1.31 to 1.37 does this.
duration: 1m
runs: 20
nodes:
  - {name: node-1, labels: {region: east}}
pods:
  - name: web
    node: node-1
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: region, operator: In, values: [east]}]}]
steps:
  - {at: 10s, set: node/node-1, labels: {region: west}}
  - {at: 29s, expect: pod/web, running: 1}
  - {at: 30s, restart: kubelet/node-1}
  - {at: 55s, expect: pod/web, running: 0}
violates: [no-premature-kill]
variants:
  - {name: "1.31", era: "1.31"}
  - {name: "1.37", era: "1.37"}
