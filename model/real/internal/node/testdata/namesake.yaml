apiVersion: simrun/v1
kind: Scenario
name: namesake
description: The old bearer of a name is killed rightly, while the new one starts.
images: {slow: {stop: 10m}}
pods: [{name: web, node: node-1, image: slow}]
steps:
  - {at: 10s, disconnect: kubelet/node-1/api, for: 5s}
  - {at: 11s, delete: pod/web, force: true}
  - {at: 12s, create: pod/web, node: node-1, image: v2}
  - {at: 35s, expect: pod/web, images: {slow: 1, v2: 1}}
  - {at: 70s, expect: pod/web, images: {slow: 0, v2: 1}}
