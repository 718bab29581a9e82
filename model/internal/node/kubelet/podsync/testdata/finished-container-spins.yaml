apiVersion: simrun/v1
kind: Scenario
name: finished-container-spins
description: The prober of a container that has ended for good keeps its pod's worker busy, so a stop waits for two relists.
runs: 10
era: latest
checks: [expect]
images: {task: {exits: 5s}}
nodes: [node-1]
steps:
  - {at: 10s, create: pod/web, node: node-1, image: task, readinessProbe: {}, restartPolicy: Never, extraContainers: [{name: second, image: v1}]}
  - {at: 60s, delete: pod/web}
  - {at: 61.2s, expect: pod/web, running: 1}
  - {at: 64s, expect: pod/web, running: 0}
