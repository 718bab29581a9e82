apiVersion: simrun/v1
kind: Scenario
name: crash-loop
description: The first restart is at once, and the second waits.
pods: [{name: web, node: node-1}]
steps:
  - {at: 5s, crash: pod/web}
  - {at: 12s, expect: pod/web, running: 1}
  - {at: 12s, crash: pod/web}
  - {at: 21s, expect: pod/web, running: 0}
  - {at: 55s, expect: pod/web, running: 1, starts: 3}
