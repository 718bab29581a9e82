apiVersion: simrun/v1
kind: Scenario
name: hooks
description: A container runs on through its preStop hook, of whatever type.
manifests:
  - {apiVersion: v1, kind: Pod, metadata: {name: sleep}, spec: {nodeName: node-1, containers: [{name: c, image: v1, lifecycle: {preStop: {sleep: {seconds: 10}}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: shell}, spec: {nodeName: node-1, containers: [{name: c, image: v1, lifecycle: {preStop: {exec: {command: [sh, -c, "sleep 10; quit"]}}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: http}, spec: {nodeName: node-1, containers: [{name: c, image: v1, lifecycle: {postStart: {httpGet: {port: 80}}, preStop: {httpGet: {port: 80}}}}]}}
steps:
  - {at: 10s, delete: pod/sleep}
  - {at: 10s, delete: pod/shell}
  - {at: 10s, delete: pod/http}
  - {at: 19s, expect: pod/sleep, running: 1}
  - {at: 19s, expect: pod/shell, running: 1}
  - {at: 19s, expect: pod/http, running: 0}
  - {at: 25s, expect: pod/sleep, running: 0}
  - {at: 25s, expect: pod/shell, running: 0}
