# A Job waits for its cache to show the controller's last write to a pod of its namesake.
apiVersion: simrun/v1
kind: Scenario
seed: 966247680
images: {failing: {exits: 15s, exitCode: 1}}
nodes:
  - {name: node-1, labels: {topology.kubernetes.io/zone: zone-1}}
  - {name: node-2, labels: {topology.kubernetes.io/zone: zone-2}}
  - {name: node-3, labels: {topology.kubernetes.io/zone: zone-1}}
steps:
  - {at: 24.1s, delete: job/batch, cascade: foreground}
  - {at: 5m24.7s, create: job/batch, image: failing, restartPolicy: OnFailure, completions: 3, parallelism: 2, podReplacementPolicy: Failed}
  - {at: 5m24.8s, delay: job-controller/pods, for: 1m}
  - {at: 5m29.8s, delete: job/batch}
  - {at: 5m43.4s, create: job/batch, image: failing, restartPolicy: OnFailure, completions: 3, parallelism: 2, podReplacementPolicy: Failed}
