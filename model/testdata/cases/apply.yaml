# Replicas that no manifest gives outlast an apply.
manifests: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: v1}]}}}}
steps:
  - {at: 5s, set: deployment/web, replicas: 10}
  - {at: 1m, apply: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: v2}]}}}}}
  - {at: 3m, expect: deployment/web, replicas: 10, images: {v2: 10}}
---
# A manifest that gives replicas sets them, and dropping them from the next restores the default.
manifests: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: v1}]}}}}
steps:
  - {at: 5s, set: deployment/web, replicas: 5}
  - {at: 10s, apply: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: v1}]}}}}}
  - {at: 11s, expect: deployment/web, replicas: 1}
  - {at: 20s, set: deployment/web, replicas: 3}
  - {at: 30s, apply: &bare {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: v1}]}}}}}
  - {at: 31s, expect: deployment/web, replicas: 1}
  - {at: 40s, set: deployment/web, replicas: 4}
  - {at: 50s, apply: *bare}
  - {at: 51s, expect: deployment/web, replicas: 4}
---
# An apply does not resume a paused Deployment.
manifests: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: v1}]}}}}
steps:
  - {at: 5s, set: deployment/web, paused: true}
  - {at: 10s, apply: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: v2}]}}}}}
  - {at: 1m, expect: deployment/web, images: {v1: 1, v2: 0}}
---
# A node's applied labels join those that were set by hand.
manifests: {apiVersion: v1, kind: Node, metadata: {name: a}}
steps:
  - {at: 1s, set: node/a, labels: {zone: b}}
  - {at: 2s, apply: {apiVersion: v1, kind: Node, metadata: {name: a, labels: {disk: ssd}}}}
  - {at: 10s, create: pod/web, nodeSelector: {zone: b, disk: ssd}}
  - {at: 1m, expect: pod/web, running: 1}
