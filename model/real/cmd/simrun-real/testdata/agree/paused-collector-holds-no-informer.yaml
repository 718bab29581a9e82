# A pause of the collector's workers does not hold up the informers that it shares.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
statefulSets: [{name: db}]
steps:
  - {at: 10s, pause: garbage-collector/workers, for: 1m}
  - {at: 11s, delete: pod, of: sts/db}
