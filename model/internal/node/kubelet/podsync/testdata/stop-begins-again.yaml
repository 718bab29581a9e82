apiVersion: simrun/v1
kind: Scenario
name: stop-begins-again
description: A kubelet that restarts in mid-termination gives the whole grace again.
runs: 10
era: latest
checks: [expect]
images: {slow: {stop: 10m}}
pods: [{name: db, node: node-1, image: slow, grace: 20s}]
steps:
  - {at: 10s, delete: pod/db}
  - {at: 25s, restart: kubelet/node-1}
  - {at: 45s, expect: pod/db, running: 1}
  - {at: 51s, expect: pod/db, running: 0, exists: false}
