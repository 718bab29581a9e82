apiVersion: simrun/v1
kind: Scenario
name: orphaned-group
description: The premature kill of a pod with three containers is one finding.
violates: [no-premature-kill]
steps:
  - at: 5s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          nodeName: node-1
          initContainers: [{name: log, image: log, restartPolicy: Always}]
          containers: [{name: a, image: v1}, {name: b, image: proxy}]
  - {at: 30s, stale: kubelet/node-1/api, by: 60s, for: 20s}
  - {at: 30s, restart: kubelet/node-1, for: 2s}
