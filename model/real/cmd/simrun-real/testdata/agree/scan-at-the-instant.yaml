# A scan can come just before a stale directory changes.
apiVersion: simrun/v1
kind: Scenario
nodes: [{name: a, sources: [file]}]
steps:
  - {at: 50s, stale: kubelet/a/file, by: 40s, for: 65s}
  - {at: 50s, restart: kubelet/a, for: 5s}
  - {at: 55s, create: pod/web, node: a, source: file}
  - {at: 56s, delete: pod/web}
