apiVersion: simrun/v1
kind: Scenario
name: admission-without-a-node
description: >-
  A kubelet lists its Node before it has registered, and its watch then stalls. It admits pods against
  the Node that it would register, which lacks the labels that others add (kubernetes#129463). So it is
  up to 1.34. From 1.35 it fetches the Node before it rejects a pod for a label (kubernetes#134445), and
  from 1.37 it takes no pod before it has the Node (kubernetes#138096). Neither fix has a gate, so the
  real engine does not show the flaw.
duration: 1m
runs: 20
steps:
  - {at: 10s, restart: kubelet/node-1, for: 2s}
  - {at: 11s, delete: node/node-1}
  - {when: {event: informer.listed, actor: kubelet/node-1}, delay: kubelet/node-1/nodes, for: 30s}
  - {at: 20s, set: node/node-1, labels: {pool: batch}}
  - {at: 25s, create: pod/web, node: node-1, nodeSelector: {pool: batch}}
nodes:
  - {name: node-1}
checks: [no-wrong-rejection]
variants:
  - {name: "1.34", era: "1.34", violates: [no-wrong-rejection]}
  - {name: "1.35", era: "1.35"}
  - {name: "1.37", era: "1.37"}
