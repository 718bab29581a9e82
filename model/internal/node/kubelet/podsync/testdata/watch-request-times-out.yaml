apiVersion: simrun/v1
kind: Scenario
name: watch-request-times-out
description: A request for a watch that times out is sent again, so the kubelet hears of each change that it missed.
runs: 10
era: latest
checks: [expect]
nodes: [node-1]
steps:
  - {at: 10s, outage: apiserver, for: 5s}
  - {at: 11s, partition: node/node-1, for: 1m}
  - {at: 20s, when: {event: config.taken, nth: 2}, create: pod/witness, node: node-1}
  - {at: 20s, create: pod/web, node: node-1}
  - {at: 21s, delete: pod/web, force: true}
  - {at: 80s, expect: pod/witness, running: 1}
