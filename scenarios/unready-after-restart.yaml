apiVersion: simrun/v1
kind: Scenario
name: unready-after-restart
description: >-
  A restarted kubelet has no probe results, so it reports a healthy pod as unready until a probe has
  passed (kubernetes#100277). So it is up to 1.34. From 1.35 it keeps the last status (kubernetes#134746).
duration: 1m
runs: 20
pods:
  - {name: web, node: node-1, readinessProbe: {periodSeconds: 10}}
steps:
  - {at: 1s, always: pod/web, apiReady: true}
  - {at: 30s, restart: kubelet/node-1, for: 2s}
variants:
  - {name: "1.34", era: "1.34", violates: [expect]}
  - {name: "1.35", era: "1.35"}
  - {name: "1.37", era: "1.37"}
