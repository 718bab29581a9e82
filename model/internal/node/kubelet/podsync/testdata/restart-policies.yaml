apiVersion: simrun/v1
kind: Scenario
name: restart-policies
description: A pod ends as its restart policy and its exit code say, and a sidecar does not keep it going.
runs: 10
era: latest
checks: [expect]
images: {good: {exits: 5s}, bad: {exits: 5s, exitCode: 1}}
steps:
  - {at: 10s, create: pod/done, node: node-1, image: good, restartPolicy: OnFailure, initContainers: [{name: proxy, image: v1, sidecar: true}]}
  - {at: 10s, create: pod/failed, node: node-1, image: bad, restartPolicy: Never}
  - {at: 10s, create: pod/retried, node: node-1, image: bad, restartPolicy: OnFailure}
  - {at: 10s, create: pod/unprepared, node: node-1, restartPolicy: Never, initContainers: [{name: setup, image: bad}]}
  - {at: 34s, expect: pod/done, phase: Succeeded, starts: 1}
  - {at: 34s, expect: pod/failed, phase: Failed, starts: 1}
  - {at: 34s, expect: pod/retried, phase: Running, starts: ">=2"}
  - {at: 34s, expect: pod/unprepared, phase: Failed, starts: 0}
  - {at: 35s, delete: pod/retried}
