apiVersion: simrun/v1
kind: Scenario
name: stop-outlives-caller
description: A stop call that a restart cuts off kills nothing, and the next life gives the whole grace again.
duration: 90s
images: {slow: {stop: 10m}}
pods: [{name: db, node: node-1, image: slow, grace: 20s}]
steps:
  - {at: 10s, delete: pod/db}
  - {at: 20s, restart: kubelet/node-1, for: 20s}
  - {at: 55s, expect: pod/db, running: 1}
  - {at: 70s, expect: pod/db, running: 0}
