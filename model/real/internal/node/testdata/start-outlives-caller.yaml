apiVersion: simrun/v1
kind: Scenario
name: start-outlives-caller
description: A start that a restart cuts off goes on, and the next life starts no second container.
images: {slow: {start: 20s}}
steps:
  - {at: 5s, create: pod/web, node: node-1, image: slow}
  - {at: 10s, restart: kubelet/node-1}
  - {at: 55s, expect: pod/web, running: 1, ready: 1, starts: 1}
