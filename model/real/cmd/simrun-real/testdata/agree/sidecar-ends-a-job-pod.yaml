# A Job's back-off counts from the end of a sidecar, though the main container never started.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
images: {late: {ready: 15s}}
jobs:
  - name: batch
    suspend: true
    initContainers: [{name: sidecar, image: late, sidecar: true, startupProbe: {failureThreshold: 6}}]
    podReplacementPolicy: Failed
steps: [{at: 1s, set: job/batch, suspend: false}, {at: 9s, delete: pod, of: job/batch}]
