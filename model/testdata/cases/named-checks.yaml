# Every kind is rolled, scaled, drained and restarted with due care, and no invariant breaks
checks: all
images: {task: {exits: 10s}}
nodes: [{name: node, count: 3, cpu: 4}]
pods:
  - {name: etcd, node: node-1, source: file}
  - {name: tool, node: node-2, cpu: 100m}
deployments:
  - {name: web, replicas: 3, maxUnavailable: 0, preStop: 10s, cpu: 100m, extraContainers: [{name: proxy, image: v1}]}
statefulSets: [{name: db, replicas: 2, preStop: 10s}]
daemonSets: [{name: agent, livenessProbe: {}}]
services:
  - {name: web, type: ClusterIP, selector: {app: web}}
  - {name: db, type: ClusterIP, selector: {app: db}}
budgets:
  - {name: web, minAvailable: 2}
  - {name: db, maxUnavailable: 1}
steps:
  - {at: 1s, always: service/web, endpoints: ">=2"}
  - {at: 10s, set: deployment/web, image: v2}
  - {at: 10s, set: sts/db, image: v2}
  - {at: 10s, set: ds/agent, image: v2}
  - {at: 10s, set: pod/etcd, image: v2}
  - {at: 10s, set: pod/tool, cpu: 200m}
  - {at: 10s, create: job/batch, image: task, completions: 3, parallelism: 2}
  - {at: 15s, restart: controller-manager, for: 5s}
  - {at: 90s, restart: kubelet/node-1, for: 2s}
  - {at: 100s, unhealthy: pod, of: ds/agent, probe: liveness, for: 35s}
  - {at: 2m, expect: pod/tool, starts: 1}
  - {at: 2m, partition: node/node-3, for: 20s}
  - {at: 3m, drain: node/*}
  - {at: 7m, expect: job/batch, complete: true, succeeded: 3}
  - {at: 7m, expect: pod/etcd, running: 1, phase: Running, apiReady: true}
  - {at: 7m, expect: deployment/web, ready: 3, evicted: ">=3"}
  - {at: 7m, expect: pdb/web, disruptionsAllowed: 1}
  - {at: 7m, delete: job/batch}
---
# The EndpointSlice controller never hears that a pod is unready
checks: [status-converges]
violates: [status-converges]
images: {bad: {ready: never}}
pods: [{name: a, node: node-1, labels: {app: web}}]
services: [{name: web, type: ClusterIP, selector: {app: web}}]
steps:
  - {at: 10s, drop: endpointslice-controller/pods, event: updated, count: 100}
  - {at: 11s, set: pod/a, image: bad}
---
# With no preStop hook, a pod is gone before the proxies have heard
checks: all
violates: [no-lost-traffic]
settings: {proxyLag: 1s}
images: {v1: {stop: 100ms}}
deployments: [{name: web, replicas: 2}]
services: [{name: web, type: ClusterIP, selector: {app: web}}]
steps:
  - {at: 10s, delete: pod, of: deployment/web}
---
# The controller has not heard that the taint has gone
checks: all
violates: [no-needless-eviction]
nodes: [node-1]
pods: [{name: web, node: node-1, tolerations: [{key: dedicated, operator: Exists, effect: NoExecute, tolerationSeconds: 20}]}]
steps:
  - {at: 10s, set: node/node-1, taints: ["dedicated:NoExecute"]}
  - {at: 15s, delay: taint-eviction-controller/nodes, for: 30s}
  - {at: 20s, set: node/node-1, taints: []}
---
# A template's nodeName sends pod after pod to a node that has no room
checks: [no-churn, no-wrong-rejection]
violates: [no-churn]
duration: 30s
nodes: [{name: node-1, cpu: 1}]
steps:
  - {at: 10s, create: rs/web, replicas: 1, cpu: 2, nodeName: node-1}
  - {at: 18s, scale: rs/web, replicas: 0}
---
# The budget's controller has not heard that a pod is unready
checks: all
violates: [budget-holds]
nodes: [{name: node, count: 3}]
deployments: [{name: web, replicas: 3}]
budgets: [{name: web, minAvailable: 2}]
steps:
  - {at: 9s, delay: disruption-controller/pods, for: 20s}
  - {at: 10s, unhealthy: pod, of: deployment/web, pick: newest, for: 30s}
  - {at: 20s, evict: pod, of: deployment/web}
---
# The kubelet has not heard of the label that its new pod asks for
checks: all
violates: [no-wrong-rejection]
nodes: [node-1]
steps:
  - {at: 9s, delay: kubelet/node-1/nodes, for: 20s}
  - {at: 10s, set: node/node-1, labels: {disk: ssd}}
  - {at: 12s, create: pod/db, nodeSelector: {disk: ssd}}
---
# A StatefulSet whose pod keeps exiting is not blamed for the moment at which the run ends
duration: 3m5s
images:
  failing: {exits: 15s, exitCode: 1}
nodes:
  - {name: node, count: 4}
statefulSets:
  - {name: db, replicas: 3, tolerations: [dedicated], minReadySeconds: 5, partition: 1}
steps:
  - {at: 10s, set: sts/db, minReadySeconds: 10}
  - {at: 50s, set: sts/db, image: failing}
