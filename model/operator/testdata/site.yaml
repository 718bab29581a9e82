apiVersion: simrun/v1
kind: Scenario
name: site
description: A Site is created, and then scaled.
steps:
  - at: 1s
    create: {apiVersion: example.com/v1, kind: Site, metadata: {name: blog}, spec: {replicas: 1}}
  - {at: 20s, set: site.example.com/blog, spec: {replicas: 2}}
  - {at: 30s, expect: deployment/blog, ready: 2}
