apiVersion: simrun/v1
kind: Scenario
name: collected-while-starting
description: A collection during a start removes the container's last exit, so a kill for a probe is followed by no back-off.
runs: 10
era: latest
checks: [expect]
images: {slow: {start: 4s, ready: 0s}}
pods: [{name: web, node: node-1, image: slow, livenessProbe: {periodSeconds: 1, failureThreshold: 1}}]
steps:
  - {at: 10s, restart: kubelet/node-1, for: 1s}
  - {at: 68s, crash: pod/web}
  - {at: 74s, unhealthy: pod/web, probe: liveness, for: 2s}
  - {at: 84s, expect: pod/web, starts: 3}
