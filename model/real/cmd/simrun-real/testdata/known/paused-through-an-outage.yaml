# a feed that is paused
apiVersion: simrun/v1
kind: Scenario
seed: 856447
images: {failing: {exits: 15s, exitCode: 1}}
nodes:
  - {name: node-1, labels: {topology.kubernetes.io/zone: zone-1}}
  - {name: node-2, labels: {topology.kubernetes.io/zone: zone-2}}
jobs: [{name: batch, image: failing, tolerations: [dedicated], completions: 4, completionMode: Indexed, backoffLimit: 2, podReplacementPolicy: Failed}]
steps:
  - {at: 10s, pause: scheduler/pods, for: 1m30s}
  - {at: 10s, when: {event: api.updated, actor: scheduler}, delay: scheduler/pods, for: 1m}
  - {at: 11.5s, set: job/batch, parallelism: 3}
  - {at: 17.1s, outage: apiserver, for: 20s}
  - {at: 18.1s, delete: pod, of: job/batch, pick: newest, force: true}
