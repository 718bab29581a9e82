apiVersion: simrun/v1
kind: Scenario
name: cache-lags-past-expiry
description: >-
  Expectations still expire, after five minutes. A pod cache that lags for longer lets the next sync create
  the same pods again (kubernetes#129795). So it is up to 1.35. From 1.36 a sync waits until the cache
  shows its own last write (kubernetes#137212).
duration: 7m
runs: 20
replicaSets:
  - {name: web, replicas: 2}
steps:
  - {at: 10s, delay: replicaset-controller/pods, for: 6m}
  - {at: 11s, set: rs/web, replicas: 4}
  - {at: 5m30s, set: rs/web, replicas: 5}
violates: [no-surplus-pods]
variants:
  - {name: default}
  - {name: "1.35", era: "1.35"}
  - {name: "1.36", era: "1.36", violates: []}
