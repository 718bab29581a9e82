apiVersion: simrun/v1
kind: Scenario
name: init-and-sidecar
description: An init container ends, a sidecar stops last, and a restart of the kubelet runs neither again.
duration: 90s
images: {migrate: {ready: 10s}}
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      nodeName: node-1
      initContainers: [{name: log, image: log, restartPolicy: Always}, {name: migrate, image: migrate}]
      containers: [{name: c, image: v1}]
steps:
  - {at: 1s, expect: pod/web, running: 1, ready: 1, starts: 1}
  - {at: 2s, restart: kubelet/node-1}
  - {at: 15s, expect: pod/web, running: 1, ready: 1, starts: 1}
  - {at: 20s, delete: pod/web}
  - {at: 30s, expect: pod/web, running: 0}
  - at: 30s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          nodeName: node-1
          initContainers: [{name: log, image: log, restartPolicy: Always}, {name: migrate, image: migrate}]
          containers: [{name: c, image: v1}]
  - {at: 40s, expect: pod/web, running: 0, starts: 1}
  - {at: 60s, expect: pod/web, running: 1, ready: 1, starts: 2}
