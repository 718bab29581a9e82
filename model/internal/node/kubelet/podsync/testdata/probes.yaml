apiVersion: simrun/v1
kind: Scenario
name: probes
description: A probe acts at its third failure, and a startup probe shields a slow start from the liveness probe.
runs: 10
era: latest
checks: [expect]
images: {slow: {ready: 25s}}
pods:
  - {name: unready, node: node-1, readinessProbe: {periodSeconds: 5}}
  - {name: hung, node: node-1, livenessProbe: {periodSeconds: 5}}
steps:
  - {at: 10s, unhealthy: pod/unready, for: 20s}
  - {at: 10s, unhealthy: pod/hung, probe: liveness, for: 16s}
  - {at: 10s, create: pod/shielded, node: node-1, image: slow, livenessProbe: {periodSeconds: 2}, startupProbe: {failureThreshold: 6}}
  - {at: 19s, expect: pod/unready, apiReady: true}
  - {at: 19s, expect: pod/hung, running: 1, starts: 1}
  - {at: 27s, expect: pod/unready, apiReady: false, starts: 1}
  - {at: 37s, expect: pod/unready, apiReady: true}
  - {at: 37s, expect: pod/hung, starts: 2}
  - {at: 55s, expect: pod/shielded, apiReady: true, starts: 1}
