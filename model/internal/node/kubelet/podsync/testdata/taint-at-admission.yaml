apiVersion: simrun/v1
kind: Scenario
name: taint-at-admission
description: A NoExecute taint turns away a pod that does not tolerate it, but no static pod.
runs: 10
era: latest
checks: [expect]
nodes: [{name: node-1, taints: ["pool=gpu:NoExecute"]}]
steps:
  - {at: 10s, create: pod/tolerant, node: node-1, tolerations: [pool]}
  - {at: 10s, create: pod/agent, node: node-1, source: file}
  - {at: 10s, create: pod/web, node: node-1}
  - {at: 20s, expect: pod/tolerant, running: 1}
  - {at: 20s, expect: pod/agent, running: 1}
  - {at: 20s, expect: pod/web, starts: 0}
