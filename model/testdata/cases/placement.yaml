# A taint keeps off the pods that do not tolerate it, until it goes.
nodes: [{name: a, taints: ["gpu=yes:NoSchedule"]}]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: tolerant}
    spec:
      replicas: 1
      selector: {matchLabels: {app: tolerant}}
      template:
        metadata: {labels: {app: tolerant}}
        spec:
          containers: [{name: c, image: v1}]
          tolerations: [{key: gpu, value: "yes"}]
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: other}
    spec:
      replicas: 1
      selector: {matchLabels: {app: other}}
      template:
        metadata: {labels: {app: other}}
        spec:
          containers: [{name: c, image: v1}]
          tolerations: [{key: gpu, value: "no"}]
steps:
  - {at: 10s, expect: deployment/tolerant, ready: 1}
  - {at: 10s, expect: deployment/other, ready: 0}
  - {at: 10s, set: node/a, taints: []}
  - {at: 30s, expect: deployment/other, ready: 1}
---
# A cordon keeps off all but the pods that tolerate its taint.
nodes: [{name: a, unschedulable: true}]
deployments: [{name: plain, replicas: 1}]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: agent}
    spec:
      replicas: 1
      selector: {matchLabels: {app: agent}}
      template:
        metadata: {labels: {app: agent}}
        spec:
          containers: [{name: c, image: v1}]
          tolerations: [{operator: Exists}]
steps:
  - {at: 1s, scale: deployment/agent, replicas: 2}
  - {at: 20s, expect: deployment/agent, ready: 2}
  - {at: 20s, expect: deployment/plain, ready: 0}
---
# Node affinity takes any of its terms, and a new label can free a pod.
nodes: [{name: a, maxPods: 1, labels: {cores: "8"}}, {name: b, maxPods: 1, labels: {cores: "2"}}, {name: c, maxPods: 1}]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 3
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: c, image: v1}]
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchExpressions: [{key: cores, operator: Gt, values: ["4"]}]
                  - matchFields: [{key: metadata.name, operator: In, values: [c]}]
steps:
  - {at: 10s, expect: deployment/web, ready: 2}
  - {at: 10s, expect: node/b, pods: 0}
  - {at: 10s, set: node/b, labels: {cores: "16"}}
  - {at: 30s, expect: deployment/web, ready: 3}
---
# A pod waits for the pod that it must be near, and then joins its zone.
nodes: [{name: a, labels: {zone: x}}, {name: b, labels: {zone: z}}]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 3
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: c, image: v1}]
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {topologyKey: zone, labelSelector: {matchLabels: {app: db}}}
steps:
  - {at: 10s, expect: deployment/web, ready: 0}
  - {at: 10s, create: pod/db, node: b, labels: {app: db}}
  - {at: 30s, expect: node/b, pods: 4}
---
# The first pod with affinity for its own kind goes anywhere, and the rest follow.
nodes: [{name: node, count: 3, maxPods: 2}]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: c, image: v1}]
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
steps:
  - {at: 1s, scale: deployment/web, replicas: 3}
  - {at: 30s, expect: deployment/web, ready: 2}
---
# Anti-affinity also keeps others from the pod that has it, until their labels change.
nodes: [a]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: loner}
    spec:
      replicas: 1
      selector: {matchLabels: {app: loner}}
      template:
        metadata: {labels: {app: loner}}
        spec:
          containers: [{name: c, image: v1}]
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {noisy: "yes"}}}
steps:
  - {at: 1s, create: pod/noisy, labels: {noisy: "yes"}}
  - {at: 1s, create: pod/quiet}
  - {at: 20s, expect: pod/noisy, running: 0}
  - {at: 20s, expect: pod/quiet, running: 1}
  - {at: 20s, set: pod/noisy, labels: {noisy: "no"}}
  - {at: 40s, expect: pod/noisy, running: 1}
---
# With matchLabelKeys, anti-affinity lets a rollout surge beside the old pods.
nodes: [{name: node, count: 3}]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 3
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: c, image: v1}]
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [pod-template-hash]}
steps:
  - {at: 1s, set: deployment/web, image: v2}
  - {at: 1m, expect: deployment/web, ready: 3, images: {v2: 3}}
  - {at: 1m, scale: deployment/web, replicas: 4}
  - {at: 90s, expect: deployment/web, ready: 3}
---
# A full zone holds the others to its count plus the skew. A node with no zone takes nothing.
nodes: [{name: a, labels: {zone: x}}, {name: b, maxPods: 1, labels: {zone: z}}, bare]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: c, image: v1}]
          topologySpreadConstraints:
            - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}
steps:
  - {at: 1s, scale: deployment/web, replicas: 6}
  - {at: 30s, expect: node/a, pods: 2}
  - {at: 30s, expect: deployment/web, ready: 3}
  - {at: 30s, set: node/b, maxPods: 10}
  - {at: 70s, expect: node/a, pods: 3}
  - {at: 70s, expect: node/b, pods: 3}
---
# A tainted zone still counts as an empty domain.
nodes: [{name: a, labels: {zone: x}}, {name: b, labels: {zone: z}, taints: ["k:NoSchedule"]}]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: c, image: v1}]
          topologySpreadConstraints:
            - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, nodeTaintsPolicy: Ignore}
steps:
  - {at: 1s, scale: deployment/web, replicas: 4}
  - {at: 30s, expect: deployment/web, ready: 1}
---
# With nodeTaintsPolicy Honor a tainted zone is no domain.
nodes: [{name: a, labels: {zone: x}}, {name: b, labels: {zone: z}, taints: ["k:NoSchedule"]}]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: c, image: v1}]
          topologySpreadConstraints:
            - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, nodeTaintsPolicy: Honor}
steps:
  - {at: 1s, scale: deployment/web, replicas: 4}
  - {at: 30s, expect: deployment/web, ready: 4}
---
# With fewer domains than minDomains, each takes only the skew.
nodes: [{name: a, labels: {zone: x}}, {name: b, labels: {zone: z}}]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 4
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: c, image: v1}]
          topologySpreadConstraints:
            - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, minDomains: 3}
steps:
  - {at: 10s, expect: deployment/web, ready: 2}
  - {at: 10s, apply: {nodes: [{name: c, labels: {zone: w}}]}}
  - {at: 1m, expect: deployment/web, ready: 4}
---
# A template's nodeName bypasses the scheduler, and so a cordon.
nodes: [{name: a, unschedulable: true}, b]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: c, image: v1}]
          nodeName: a
steps:
  - {at: 1s, scale: deployment/web, replicas: 2}
  - {at: 20s, expect: node/a, pods: 2}
---
# The going of the last pod of its kind does not wake a pod with affinity for them, so it waits five minutes.
era: latest
nodes: [a, b]
deployments:
  - {name: web, replicas: 1, placement: [a], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}}
steps:
  - {at: 10s, set: node/a, taints: ["k:NoExecute"]}
  - {at: 5m, expect: deployment/web, created: 1, ready: 0}
  - {at: 350s, expect: deployment/web, ready: 1}
---
# A taint that takes an empty zone out of a spread frees the pods that it held back.
nodes: [{name: a, labels: {zone: x}}, {name: b, cpu: 1, labels: {zone: z}}]
deployments:
  - {name: web, replicas: 3, cpu: 2, topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor, labelSelector: {matchLabels: {app: web}}}]}
steps:
  - {at: 10s, expect: deployment/web, ready: 1}
  - {at: 10s, set: node/b, taints: ["k:NoSchedule"]}
  - {at: 30s, expect: deployment/web, ready: 3}
---
# A pod of the start joins one that is declared after it.
nodes: [a, b]
deployments:
  - {name: web, replicas: 1, affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}]}}}
  - {name: db, replicas: 1, placement: [b]}
steps:
  - {at: 10s, expect: node/b, pods: 2}
---
# The scheduler holds no finished pod, so it can miss one's removal.
pods: [{name: web}]
steps:
  - {at: 1s, drop: scheduler/pods, event: deleted}
  - {at: 2s, delete: pod/web}
  - {at: 20s, expect: pod/web, exists: false}
