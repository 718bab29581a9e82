# Two edits that a stale folder shows at the instant of a scan may both be left to the next.
apiVersion: simrun/v1
kind: Scenario
duration: 2m
nodes: [{name: a, sources: [file]}]
pods: [{name: api, node: a, source: file}]
steps:
  - {at: 10s, stale: kubelet/a/file, by: 40s, for: 100s}
  - {at: 10s, restart: kubelet/a}
  - {at: 11s, set: pod/api, image: v2}
  - {at: 11s, delete: pod/api}
