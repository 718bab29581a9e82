apiVersion: simrun/v1
kind: Scenario
name: reboot
description: After a loss of power a pod gets a new sandbox and runs its init containers again, unless it never restarts.
runs: 10
era: latest
checks: [expect]
images: {setup: {ready: 10s}}
pods:
  - {name: web, node: node-1, initContainers: [{name: setup, image: setup}]}
  - {name: once, node: node-1, restartPolicy: Never}
steps:
  - {at: 10s, reboot: node/node-1, for: 10s}
  - {at: 30s, expect: pod/web, running: 0}
  - {at: 42s, expect: pod/web, running: 1, starts: 2}
  - {at: 42s, expect: pod/once, running: 0, phase: Failed}
