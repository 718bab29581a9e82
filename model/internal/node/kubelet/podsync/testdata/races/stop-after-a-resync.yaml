# A stop begins at once, unless a resync has just been. It then waits for the next relist.
apiVersion: simrun/v1
kind: Scenario
runs: 600
images: {quick: {stop: 1ms}}
pods: [{name: web, node: a, image: quick}]
steps:
  - {at: 80s, delete: pod/web}
  - {at: 80.3s, expect: pod/web, running: 0}
