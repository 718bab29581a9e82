apiVersion: simrun/v1
kind: Scenario
name: port-taken-at-readmission
description: >-
  Two manifests ask for one host port. A kubelet that starts admits them in its own order, so the pod that
  was running can lose the port.
runs: 20
violates: [no-premature-kill]
pods: [{name: proxy, node: node-1, source: file, hostPort: 80}]
steps:
  - {at: 10s, create: pod/ingress, node: node-1, source: file, hostPort: 80}
  - {at: 1m, restart: kubelet/node-1}
