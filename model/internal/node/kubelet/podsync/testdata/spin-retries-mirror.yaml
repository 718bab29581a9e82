apiVersion: simrun/v1
kind: Scenario
name: spin-retries-mirror
description: A pod whose worker is kept busy by a finished container's prober tries for its mirror pod all the time.
runs: 10
era: latest
checks: [expect]
images: {task: {exits: 5s}}
nodes: [{name: node-1, sources: [api, file]}]
steps:
  - {at: 10s, fail: kubelet/node-1, verb: create, count: 20}
  - at: 10s
    create: pod/agent
    node: node-1
    source: file
    image: task
    readinessProbe: {}
    restartPolicy: Never
    extraContainers: [{name: second, image: v1}]
  - {at: 20s, expect: node/node-1, pods: 0}
  - {at: 70s, expect: node/node-1, pods: 1}
