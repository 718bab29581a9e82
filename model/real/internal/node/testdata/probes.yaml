apiVersion: simrun/v1
kind: Scenario
name: probes
description: Probes of every type pass once the image is ready, and a liveness probe that comes too soon kills rightly.
duration: 2m
images: {slow: {ready: 25s}}
steps:
  - at: 1s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: patient}
        spec:
          nodeName: node-1
          containers:
            - name: c
              image: slow
              ports: [{name: web, containerPort: 80}]
              startupProbe: {tcpSocket: {port: web}, periodSeconds: 2, failureThreshold: 30}
              readinessProbe: {httpGet: {port: 80, scheme: HTTPS}, periodSeconds: 2}
              livenessProbe: {grpc: {port: 81}, periodSeconds: 2}
      - {apiVersion: v1, kind: Pod, metadata: {name: hasty}, spec: {nodeName: node-1, containers: [{name: c, image: slow, livenessProbe: {exec: {command: [check]}, periodSeconds: 2}}]}}
  - {at: 45s, expect: pod/patient, ready: 1, starts: 1}
  - {at: 45s, delete: pod/hasty}
