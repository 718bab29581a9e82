apiVersion: simrun/v1
kind: Scenario
name: paused-loop
description: While the sync loop is paused its updates queue up, and its sources go on.
duration: 2m
steps:
  - {at: 5s, pause: kubelet/node-1/loop, for: 70s}
  - {at: 6s, create: pod/web, node: node-1}
  - {at: 74s, expect: pod/web, running: 0}
  - {at: 85s, expect: pod/web, running: 1}
