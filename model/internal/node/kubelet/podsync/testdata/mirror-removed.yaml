apiVersion: simrun/v1
kind: Scenario
name: mirror-removed
description: The sync that follows a mirror pod's removal is given that same mirror pod, so a new one waits for the resync.
runs: 10
era: latest
checks: [expect]
nodes: [{name: node-1, sources: [api, http]}]
steps:
  - {at: 10s, create: pod/agent, node: node-1, source: http}
  - {at: 40s, fail: kubelet/node-1, verb: delete, applied: true}
  - {at: 40s, set: node/node-1, taints: ["dedicated:NoExecute"]}
  - {at: 45s, set: node/node-1, taints: []}
  - {at: 128s, expect: node/node-1, pods: 0}
  - {at: 230s, expect: node/node-1, pods: 1}
