apiVersion: simrun/v1
kind: Scenario
name: cache-lags-past-expiry
description: >-
  Expectations still expire, after five minutes. A pod cache that lags for longer lets the next sync create
  the same pods again (kubernetes#129795). The real engine shows it as 1.34 and 1.35, and not as 1.37.
duration: 7m
runs: 20
replicaSets:
  - {name: web, replicas: 2}
steps:
  - {at: 10s, delay: replicaset-controller/pods, for: 6m}
  - {at: 11s, set: rs/web, replicas: 4}
  - {at: 5m30s, set: rs/web, replicas: 5}
violates: [no-surplus-pods]
