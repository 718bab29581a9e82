# a failing readiness probe takes its three periods to show, and restarts nothing
pods: [{name: web, node: n, readinessProbe: {periodSeconds: 5}}]
steps:
  - {at: 10s, unhealthy: pod/web, for: 30s}
  - {at: 19s, expect: pod/web, apiReady: true, ready: 0, running: 1}
  - {at: 28s, expect: pod/web, apiReady: false}
  - {at: 50s, expect: pod/web, apiReady: true, starts: 1}
---
# a pod with no probe is unready at once, until the later of two faults ends
pods: [{name: web, node: n}]
steps:
  - {at: 10s, unhealthy: pod/web, for: 10s}
  - {at: 12s, unhealthy: pod/web, for: 20s}
  - {at: 13s, always: pod/web, apiReady: false, for: 18s}
  - {at: 35s, expect: pod/web, apiReady: true}
---
# a failing liveness probe gets its container replaced, which is no premature kill
pods: [{name: web, node: n, livenessProbe: {periodSeconds: 5}}]
steps:
  - {at: 10s, unhealthy: pod/web, probe: liveness, for: 17s}
  - {at: 60s, expect: pod/web, starts: 2, ready: 1}
---
# a reboot ends the containers, and the kubelet starts those that are to run again
pods: [{name: web, node: n}, {name: etcd, node: n, source: file}, {name: once, node: n, restartPolicy: Never}]
steps:
  - {at: 10s, reboot: node/n, for: 20s}
  - {at: 10s, always: pod/web, running: 0, for: 19s}
  - {at: 25s, expect: pod/web, apiReady: true}
  - {at: 60s, expect: pod/web, starts: 2, ready: 1}
  - {at: 60s, expect: pod/etcd, starts: 2, ready: 1}
  - {at: 60s, expect: pod/once, starts: 1, running: 0, phase: Failed}
---
# a restart that ends during a reboot does not bring the kubelet back
pods: [{name: web, node: n}]
steps:
  - {at: 9s, restart: kubelet/n, for: 3s}
  - {at: 10s, reboot: node/n, for: 20s}
  - {at: 10s, always: pod/web, running: 0, for: 19s}
  - {at: 60s, expect: pod/web, starts: 2, ready: 1}
---
# a partition keeps a deletion from its node, whose containers run on
pods: [{name: web, node: n}]
steps:
  - {at: 10s, partition: node/n, for: 20s}
  - {at: 11s, delete: pod/web}
  - {at: 29s, expect: pod/web, running: 1, exists: true}
  - {at: 80s, expect: pod/web, running: 0, exists: false}
---
# a watch that is behind a restarted API server lists again
deployments: [web]
steps:
  - {at: 10s, restart: apiserver, for: 5s}
  - {at: 11s, scale: deployment/web, replicas: 2}
  - {when: {event: informer.relisted, object: scheduler/pods}, expect: deployment/web, replicas: 2}
  - {at: 70s, expect: deployment/web, ready: 2}
---
# a kubelet whose feed of its Node is late admits by the labels that it last heard of
nodes: [{name: n, labels: {disk: ssd}}]
steps:
  - {at: 5s, delay: kubelet/n/nodes, for: 30s}
  - {at: 6s, set: node/n, labels: {}}
  - {at: 7s, create: pod/web, node: n, nodeSelector: {disk: ssd}}
  - {at: 20s, expect: pod/web, running: 1}
  - {at: 40s, create: pod/late, node: n, nodeSelector: {disk: ssd}}
  - {at: 50s, expect: pod/late, phase: Failed, reason: NodeAffinity}
---
# an image's containers exit by themselves, with its code
images: {good: {exits: 10s}, bad: {exits: 10s, exitCode: 3}}
pods: [{name: good, node: n, image: good, restartPolicy: Never}, {name: bad, node: n, image: bad, restartPolicy: Never}]
steps:
  - {at: 9s, expect: pod/good, running: 1}
  - {at: 20s, expect: pod/good, phase: Succeeded}
  - {at: 20s, expect: pod/bad, phase: Failed}
---
# a controller that a fault names still evicts for a taint
nodes: [a, b]
pods: [{name: web, node: a}]
steps:
  - {at: 1s, restart: taint-eviction-controller}
  - {at: 10s, set: node/a, taints: ["k:NoExecute"]}
  - {at: 30s, expect: pod/web, exists: false}
---
# the deadline of a Job of the start counts from 0s
images: {v1: {exits: 1h}}
jobs: [{name: slow, activeDeadlineSeconds: 40}]
steps:
  - {at: 38s, expect: job/slow, running: 1, terminating: 0}
  - {at: 50s, expect: job/slow, running: 0, failed: 1}
---
# a pause that one update triggers holds the loop before it takes the next
nodes: [n]
steps:
  - {at: 5s, pause: kubelet/n/loop, for: 5s}
  - {at: 6s, create: pod/first, node: n}
  - {at: 7s, create: pod/second, node: n}
  - {at: 9s, when: config.taken, pause: kubelet/n/loop, for: 30s}
  - {at: 30s, expect: pod/first, running: 1}
  - {at: 30s, expect: pod/second, running: 0}
