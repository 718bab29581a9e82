apiVersion: simrun/v1
kind: Scenario
name: removed-manifest-returns
description: A scan of an empty directory leaves the source's store alone, so the next event brings a removed pod back until the next scan.
runs: 10
era: latest
checks: [expect]
pods: [{name: old, node: node-1, source: file}]
steps:
  - {at: 4s, restart: kubelet/node-1}
  - {at: 9s, drop: kubelet/node-1/file, event: deleted}
  - {at: 10s, delete: pod/old}
  - {at: 40s, expect: pod/old, running: 0}
  - {at: 50s, create: pod/new, node: node-1, source: file}
  - {at: 60s, expect: pod/old, running: 1, starts: 2}
  - {at: 75s, expect: pod/old, running: 0}
