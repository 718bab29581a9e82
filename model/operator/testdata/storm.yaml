apiVersion: simrun/v1
kind: Scenario
name: storm
description: Two operators meet every fault while several Sites come and go.
duration: 1m
objects:
  - {apiVersion: example.com/v1, kind: Site, metadata: {name: a}}
  - {apiVersion: example.com/v1, kind: Site, metadata: {name: b}}
  - {apiVersion: example.com/v1, kind: Site, metadata: {name: c, namespace: other}}
steps:
  - {at: 15ms, restart: operator/busy, for: 100ms}
  - {when: {event: api.created, actor: operator/sites, nth: 4}, restart: operator/sites}
  - {when: {event: api.created, actor: operator/busy, nth: 2}, restart: operator/busy}
  - {at: 2s, fail: operator/*, verb: update, count: 2, applied: true}
  - {at: 5s, disconnect: operator/*/*, for: 3s}
  - {at: 6s, delete: site.example.com/b}
  - {at: 6s, set: site.example.com/a, spec: {replicas: 2}}
  - {at: 20s, pause: operator/busy/workers, for: 2s}
  - {at: 20s, pause: operator/sites/sites, for: 1s}
  - {at: 20s, delay: operator/*/configmaps, for: 3s}
  - {at: 20s, create: {apiVersion: example.com/v1, kind: Site, metadata: {name: b}}}
  - {at: 23s, outage: apiserver, for: 2s}
  - {at: 30s, drop: operator/busy/sites, event: updated}
  - {at: 30s, set: site.example.com/a, spec: {replicas: 1}}
  - {at: 35s, stale: operator/busy/*, by: 30s, for: 5s}
  - {at: 35s, restart: operator/*}
