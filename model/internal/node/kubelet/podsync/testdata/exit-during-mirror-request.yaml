apiVersion: simrun/v1
kind: Scenario
name: exit-during-mirror-request
description: A sync that has waited for a mirror pod knows nothing of an exit meanwhile. The next one, which waits again, restarts the container.
runs: 10
era: latest
checks: [expect]
images: {failing: {exits: 15s, exitCode: 1}}
nodes: [{name: node-1, sources: [api, file]}]
steps:
  - {at: 10s, partition: node/node-1, for: 2m}
  - {at: 11s, create: pod/agent, node: node-1, source: file, image: failing}
  - {at: 110s, expect: pod/agent, starts: 1}
  - {at: 125s, expect: pod/agent, starts: 2}
