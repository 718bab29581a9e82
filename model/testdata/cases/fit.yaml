# Selectors find the labels that a kubelet sets.
nodes: [{name: node, count: 3}]
deployments: [{name: web, replicas: 3, nodeSelector: {kubernetes.io/os: linux}}]
pods:
  - {name: pinned, nodeSelector: {kubernetes.io/hostname: node-2}}
  - {name: windows, nodeSelector: {kubernetes.io/os: windows}}
steps:
  - {at: 10s, expect: deployment/web, ready: 3}
  - {at: 10s, expect: pod/pinned, running: 1}
  - {at: 10s, expect: pod/windows, running: 0}
---
# New labels leave the kubelet's own in place, so it admits its pods again.
nodes: [{name: a, labels: {zone: a, kubernetes.io/arch: arm64}}]
pods: [{name: web, node: a, nodeSelector: {kubernetes.io/arch: arm64, kubernetes.io/hostname: a}}]
steps:
  - {at: 1s, set: node/a, labels: {}}
  - {at: 2s, apply: {nodes: [{name: a, labels: {zone: b}}]}}
  - {at: 10s, restart: kubelet/a}
  - {at: 1m, expect: pod/web, running: 1, starts: 1}
---
# One port number serves two protocols, also after a restart of the kubelet.
manifests:
  - {apiVersion: v1, kind: Pod, metadata: {name: udp}, spec: {nodeName: a, containers: [{name: c, image: v1, ports: [{containerPort: 53, hostPort: 53, protocol: UDP}]}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: tcp}, spec: {nodeName: a, containers: [{name: c, image: v1, ports: [{containerPort: 53, hostPort: 53}]}]}}
steps:
  - {at: 10s, restart: kubelet/a}
  - {at: 1m, expect: pod/udp, running: 1}
  - {at: 1m, expect: pod/tcp, running: 1}
---
# Two addresses share a port, but a pod that wants it on one of them or on all must wait.
pods: [{name: first, hostBinding: "10.0.0.1:80"}]
steps:
  - {at: 1s, create: pod/second, hostBinding: "10.0.0.2:80"}
  - {at: 5s, create: pod/same, hostBinding: "10.0.0.1:80/tcp"}
  - {at: 5s, create: pod/all, hostPort: 80}
  - {at: 1m, expect: pod/second, running: 1}
  - {at: 1m, expect: pod/same, running: 0}
  - {at: 1m, expect: pod/all, running: 0}
