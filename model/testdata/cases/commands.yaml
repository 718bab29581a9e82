# scale is a set of replicas
deployments: [{name: web, replicas: 2}]
steps:
  - {at: 1s, scale: deployment/web, replicas: 4}
  - {when: action.set, expect: deployment/web, replicas: 4, ready: "<4"}
  - {at: 20s, expect: deployment/web, ready: 4, created: "1..2", images: {v1: ">3"}}
---
# a node narrows the choice of pods, with or without a workload
nodes: [a, b]
pods: [{name: lone, node: a}, {name: other, node: b}]
replicaSets: [{name: r, replicas: 2, placement: [a, b]}]
steps:
  - {at: 1s, delete: pod, of: rs/r, node: b, count: 5}
  - {at: 1s, expect: rs/r, terminating: 1}
  - {at: 20s, crash: pod, node: a, count: 9}
  - {at: 40s, expect: pod/lone, starts: 2}
  - {at: 40s, expect: pod/other, starts: 1}
---
# always sees a dip that is over before any expect
violates: [expect]
pods: [{name: web, node: n}]
steps: [{at: 1s, always: pod/web, running: 1}, {at: 5s, crash: pod/web}]
---
# always looks no further than it is told to
pods: [{name: web, node: n}]
steps: [{at: 1s, always: pod/web, running: 1, for: 3s}, {at: 5s, crash: pod/web}]
---
# a budget grants one eviction and refuses the next
checks: all
deployments: [{name: web, replicas: 3}]
budgets: [{name: web, minAvailable: 2, selector: {app: web}}]
steps:
  - {at: 5s, evict: pod, of: deployment/web, count: 2}
  - {when: eviction.refused, expect: deployment/web, evicted: 1, terminating: 1}
  - {at: 40s, expect: deployment/web, evicted: 1, ready: 3}
---
# a drain leaves daemons and static pods, and the node cordoned
nodes: [a, b]
pods: [{name: etcd, node: a, source: file}, {name: bare, node: a}]
daemonSets: [agent]
deployments: [{name: web, replicas: 2, placement: [a, b]}]
steps:
  - {at: 5s, drain: node/a}
  - {when: drain.finished, expect: pod/bare, exists: false}
  - {at: 30s, scale: deployment/web, replicas: 4}
  - {at: 50s, expect: node/a, pods: 2}
  - {at: 50s, expect: ds/agent, evicted: 0, ready: 2}
  - {at: 50s, expect: pod/etcd, starts: 1, running: 1}
---
# a run waits for a slow drain, and for what follows it
duration: 10s
nodes: [{name: n, count: 3}]
images: {v1: {ready: 90s}}
deployments: [{name: web, replicas: 3}]
budgets: [{name: web, maxUnavailable: 1, selector: {app: web}}]
steps:
  - {at: 1s, always: deployment/web, ready: ">=2"}
  - {at: 5s, drain: node/*}
  - {when: drain.finished, after: 2m, expect: deployment/web, ready: 3, evicted: ">=3"}
---
# a drain gives up at its timeout, even past the duration
duration: 10s
nodes: [a, b]
deployments: [{name: web, placement: [a]}]
budgets: [{name: web, minAvailable: 1, selector: {app: web}}]
steps:
  - {at: 5s, drain: node/a, timeout: 3m}
  - {when: drain.finished, expect: deployment/web, evicted: 0, ready: 1}
---
# a set of a pod's requests resizes it, and one of its image edits it
pods: [{name: web, node: n, cpu: 1}]
steps:
  - {at: 1s, always: pod/web, exists: true}
  - {at: 5s, set: pod/web, cpu: 2, labels: {k: v}}
  - {at: 20s, expect: pod/web, starts: 1, ready: 1}
  - {at: 20s, set: pod/web, cpu: 1, image: v2}
  - {at: 50s, expect: pod/web, starts: 2, images: {v2: 1}}
---
# any other set replaces the pod, which is scheduled anew and takes the changes made meanwhile
checks: all
nodes: [{name: a, labels: {disk: hdd}}, {name: b, labels: {disk: ssd}}]
pods: [{name: web, nodeSelector: {disk: hdd}}]
steps:
  - {at: 5s, set: pod/web, nodeSelector: {disk: ssd}}
  - {at: 5100ms, set: pod/web, image: v2}
  - {at: 30s, expect: pod/web, node: b, starts: 2, images: {v2: 1}, peakRunning: 1}
---
# a pod that is replaced keeps the node that it was given
nodes: [a, b]
pods: [{name: web, node: b}, {name: filler, node: b}]
steps:
  - {at: 5s, set: pod/web, config: new}
  - {at: 30s, set: pod/web, cpu: 1}
  - {at: 60s, expect: pod/web, node: b, starts: 3, ready: 1}
