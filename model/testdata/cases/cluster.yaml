# Under anti-affinity a surge pod has no node, so a rollout waits until maxUnavailable lets an old pod go.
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
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
          containers: [{name: c, image: v1}]
steps:
  - {at: 10s, set: deployment/web, image: v2}
  - {at: 5m, expect: deployment/web, ready: 3, images: {v1: 3, v2: 0}}
  - {at: 6m, set: deployment/web, maxUnavailable: 1}
  - {at: 8m, expect: deployment/web, ready: 3, minReady: 2, images: {v2: 3}}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# A deleted Node leaves pods behind, which the collector removes after its quarantine.
checks: [no-premature-kill]
nodes: [{name: node, count: 3}]
deployments: [{name: web, replicas: 3, placement: [node-1, node-2, node-3]}]
steps:
  - {at: 10s, reboot: node/node-1, for: 5m}
  - {at: 11s, delete: node/node-1}
  - {at: 48s, expect: deployment/web, created: 0}
  - {at: 100s, expect: deployment/web, created: 1, ready: 3}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# Draining one node after another never takes a workload below its budget.
duration: 5m
checks: all
nodes: [{name: node, count: 3}]
deployments: [{name: web, replicas: 3, readyDelay: 15s, placement: [node-1, node-1, node-2]}]
manifests:
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {minAvailable: 2, selector: {matchLabels: {app: web}}}}
steps:
  - {at: 1s, always: deployment/web, ready: ">=2"}
  - {at: 10s, drain: node/*}
  - {at: 5m, expect: deployment/web, ready: 3, evicted: ">=3"}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# A restart of the manager makes a Job neither lose nor repeat a completion.
checks: all
images: {task: {exits: 10s}}
nodes: [{name: node, count: 3}]
steps:
  - at: 5s
    apply:
      - apiVersion: batch/v1
        kind: Job
        metadata: {name: batch}
        spec:
          completions: 4
          parallelism: 2
          template:
            metadata: {labels: {app: batch}}
            spec:
              restartPolicy: Never
              containers: [{name: c, image: task}]
  - {at: 12s, restart: controller-manager, for: 10s}
  - {at: 2m, expect: job/batch, complete: true, succeeded: 4, failed: 0, created: 4}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# The pod of a node that is away for ten minutes is replaced, while its container runs on.
nodes: [{name: node, count: 3}]
deployments: [{name: web, replicas: 3, placement: [node-1, node-2, node-3]}]
steps:
  - {at: 10s, partition: node/node-1, for: 10m}
  - {at: 48s, expect: node/node-1, ready: true}
  - {at: 68s, expect: node/node-1, ready: false}
  - {at: 68s, expect: deployment/web, ready: 2}
  - {at: 345s, expect: deployment/web, created: 0}
  - {at: 380s, expect: deployment/web, created: 1, ready: 3, terminating: 1, peakRunning: 4}
  - {at: 13m, expect: deployment/web, ready: 3, terminating: 0}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# A partition that is shorter than the grace changes nothing.
duration: 3m
nodes: [{name: node, count: 3}]
deployments: [{name: web, replicas: 3, placement: [node-1, node-2, node-3]}]
steps:
  - {at: 1s, always: deployment/web, ready: 3, created: 0}
  - {at: 10s, partition: node/node-1, for: 30s}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# Putting a good image back does not free a StatefulSet from its broken pod (kubernetes#67250).
checks: [no-premature-kill]
images: {bad: {ready: never}}
manifests:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      replicas: 3
      serviceName: db
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec:
          containers: [{name: c, image: v1, readinessProbe: {exec: {command: [check]}, periodSeconds: 10}}]
steps:
  - {at: 10s, set: sts/db, image: bad}
  - {at: 1m, set: sts/db, image: v1}
  - {at: 10m, expect: sts/db, ready: 2, images: {v1: 2, bad: 1}}
  - {at: 11m, delete: pod/db-2}
  - {at: 12m, expect: sts/db, ready: 3}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# Only a forced delete replaces a StatefulSet's lost pod, and then two run (kubernetes#54368).
checks: [at-most-one]
violates: [at-most-one]
nodes: [{name: node, count: 3}]
statefulSets: [{name: db, replicas: 3, placement: [node-1, node-2, node-3]}]
steps:
  - {at: 10s, partition: node/node-1, for: 15m}
  - {at: 10m, expect: sts/db, created: 0, terminating: 1}
  - {at: 11m, delete: pod/db-0, force: true}
  - {at: 12m, expect: pod/db-0, running: 2}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# Of two pods under a NoExecute taint, only the one with a toleration stays.
checks: all
nodes: [node-1]
pods: [{name: web, node: node-1}]
manifests:
  - {apiVersion: v1, kind: Pod, metadata: {name: agent}, spec: {nodeName: node-1, tolerations: [{key: dedicated, operator: Exists}], containers: [{name: c, image: v1}]}}
steps:
  - {at: 10s, set: node/node-1, taints: ["dedicated=db:NoExecute"]}
  - {at: 30s, expect: pod/web, running: 0, exists: false}
  - {at: 30s, expect: pod/agent, running: 1, starts: 1}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
