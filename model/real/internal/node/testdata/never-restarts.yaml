apiVersion: simrun/v1
kind: Scenario
name: never-restarts
description: A pod that is not to restart stays down after a crash, as does one past its deadline.
manifests:
  - {apiVersion: v1, kind: Pod, metadata: {name: once}, spec: {nodeName: node-1, restartPolicy: Never, containers: [{name: c, image: v1}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: retry}, spec: {nodeName: node-1, restartPolicy: OnFailure, containers: [{name: c, image: v1}]}}
duration: 3m
steps:
  - {at: 5s, crash: pod/once}
  - {at: 5s, crash: pod/retry}
  - {at: 5s, apply: [{apiVersion: v1, kind: Pod, metadata: {name: brief}, spec: {nodeName: node-1, activeDeadlineSeconds: 20, containers: [{name: c, image: v1}]}}]}
  - {at: 20s, expect: pod/brief, running: 1}
  - {at: 50s, expect: pod/once, running: 0, starts: 1}
  - {at: 50s, expect: pod/retry, running: 1, starts: 2}
  - {at: 50s, expect: pod/brief, running: 0, starts: 1}
