apiVersion: simrun/v1
kind: Scenario
name: invalid-manifest
description: A static pod that names a Secret is refused, a pod that does not fit is rejected, and the run goes on.
nodes: [{name: node-1, cpu: 1}]
pods:
  - {name: agent, node: node-1, source: file}
  - {name: vast, node: node-1, cpu: 2}
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: etcd-node-1, annotations: {kubernetes.io/config.mirror: abc}}
    spec: {nodeName: node-1, containers: [{name: c, image: v1, envFrom: [{secretRef: {name: keys}}]}]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: proxy-node-1, uid: 5f0e, annotations: {kubernetes.io/config.mirror: def, kubernetes.io/config.source: file}}
    spec: {nodeName: node-1, priorityClassName: system-node-critical, hostNetwork: true, containers: [{name: c, image: v1}]}
steps:
  - {at: 1s, expect: pod/agent, running: 1}
  - {at: 1s, expect: pod/proxy, running: 1}
  - {at: 1s, expect: pod/etcd, running: 0}
