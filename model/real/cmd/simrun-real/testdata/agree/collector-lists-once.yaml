# A kind that is first named in mid-run sets off no trigger on the collector's lists.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
jobs: [{name: batch}]
pods: [{name: web, node: a}]
steps:
  - {at: 1s, when: {event: informer.listed, actor: garbage-collector}, crash: pod/web}
  - {at: 2s, delete: pod, of: job/batch, force: true}
  - {at: 3s, create: ds/agent}
