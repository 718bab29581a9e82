apiVersion: simrun/v1
kind: Scenario
name: daemonset-keeps-adopted-pods
description: >-
  A DaemonSet is deleted without its pods, and made again with a new image. Both count their templates from 1,
  so the controller takes the adopted pods for updated ones, and never replaces them.
duration: 1m
runs: 5
nodes:
  - {name: node, count: 2}
daemonSets:
  - {name: agent, image: v1}
steps:
  - {at: 10s, delete: ds/agent, cascade: orphan}
  - {at: 15s, create: ds/agent, image: v2}
variants:
  - {name: modern, era: modern, violates: [no-stall, converges]}
  - {name: "1.37", era: "1.37", violates: [no-stall, converges]}
