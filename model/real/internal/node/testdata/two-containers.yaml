apiVersion: simrun/v1
kind: Scenario
name: two-containers
description: A pod counts once however many containers it has, through a crash, an edit of one, and a deletion.
duration: 90s
manifests:
  - {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {nodeName: node-1, containers: [{name: a, image: v1}, {name: b, image: proxy}]}}
steps:
  - {at: 1s, expect: pod/web, running: 1, ready: 1, starts: 1}
  - {at: 5s, crash: pod/web}
  - {at: 20s, expect: pod/web, running: 1, ready: 1, starts: 2}
  - {at: 30s, set: pod/web, image: v2}
  - {at: 45s, expect: pod/web, running: 1, ready: 1, starts: 3, images: {v2: 1}}
  - {at: 50s, delete: pod/web}
  - {at: 60s, expect: pod/web, running: 0}
