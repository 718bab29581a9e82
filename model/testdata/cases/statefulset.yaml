# A StatefulSet that is made again adopts the pods and the revision that its namesake orphaned, and restarts nothing.
checks: all
nodes: [{name: node, count: 2}]
statefulSets: [{name: db, replicas: 3, image: v1}]
steps:
  - {at: 10s, delete: sts/db, cascade: orphan}
  - {at: 20s, create: sts/db, replicas: 2, image: v1}
  - {at: 1m, expect: sts/db, ready: 2, created: 0, deleted: 1}
  - {at: 61s, delete: sts/db, cascade: foreground}
  - {at: 2m, expect: pod/db-0, exists: false}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# With no rollingUpdate block at all, a pod that an update has not reached is made again from the old revision.
era: "1.37"
checks: [no-premature-kill]
images: {bad: {ready: never}}
nodes: [{name: node, count: 2}]
statefulSets:
  - {name: bare, replicas: 4, image: v1, bareStrategy: true}
  - {name: usual, replicas: 4, image: v1}
steps:
  - {at: 10s, set: sts/bare, image: bad}
  - {at: 10s, set: sts/usual, image: bad}
  - {at: 30s, delete: pod/bare-0}
  - {at: 30s, delete: pod/usual-0}
  - {at: 1m, expect: pod/bare-0, images: {v1: 1}, starts: 2}
  - {at: 1m, expect: pod/usual-0, images: {bad: 1}}
---
# An ordered StatefulSet grows from its lowest ordinal, shrinks from its highest, and stops at a pod that is not ready.
checks: all
images: {v1: {ready: 10s, stop: 10s}}
nodes: [{name: node, count: 2}]
statefulSets: [{name: db, replicas: 1, image: v1}]
steps:
  - {at: 10s, scale: sts/db, replicas: 4}
  - {at: 15s, expect: sts/db, created: 1}
  - {at: 15s, expect: pod/db-1, exists: true}
  - {at: 1m, expect: sts/db, ready: 4, created: 3}
  - {at: 61s, unhealthy: pod/db-0, for: 59s}
  - {at: 70s, scale: sts/db, replicas: 2}
  - {at: 115s, expect: sts/db, deleted: 0}
  - {at: 127s, expect: sts/db, deleted: 1, terminating: 1}
  - {at: 127s, expect: pod/db-2, running: 1}
  - {at: 3m, expect: sts/db, ready: 2, deleted: 2, terminating: 0}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# From 1.37 an update takes down as many pods as maxUnavailable allows.
# A parallel set replaces broken old pods whatever that budget.
era: "1.37"
checks: all
images: {v2: {ready: 10s}, bad: {ready: never}}
nodes: [{name: node, count: 2}]
statefulSets:
  - {name: db, replicas: 4, image: v1, podManagementPolicy: Parallel, maxUnavailable: 2}
  - {name: log, replicas: 5, image: v1, maxUnavailable: 50%}
steps:
  - {at: 10s, set: sts/db, image: v2}
  - {at: 10s, set: sts/log, image: v2}
  - {at: 2m, expect: sts/db, images: {v2: 4}, minReady: 2}
  - {at: 2m, expect: sts/log, images: {v2: 5}, minReady: 3}
  - {at: 121s, set: sts/db, image: bad}
  - {at: 3m, expect: sts/db, images: {v2: 2, bad: 2}}
  - {at: 181s, set: sts/db, image: v2}
  - {at: 4m, expect: sts/db, images: {v2: 4}, ready: 4, created: 8}
---
# Each pod of an update must have been ready for minReadySeconds before the next is deleted.
checks: all
nodes: [{name: node, count: 2}]
statefulSets: [{name: db, replicas: 3, image: v1, minReadySeconds: 30}]
steps:
  - {at: 10s, set: sts/db, image: v2}
  - {at: 39s, expect: sts/db, deleted: 1, ready: 3}
  - {at: 4m, expect: sts/db, images: {v2: 3}, ready: 3}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# Under OnDelete a pod takes the new template only when someone deletes it.
# Moving the first ordinal replaces the pods that fall out.
checks: all
nodes: [{name: node, count: 2}]
statefulSets: [{name: db, replicas: 3, image: v1, updateStrategy: OnDelete}]
steps:
  - {at: 10s, set: sts/db, image: v2}
  - {at: 30s, expect: sts/db, deleted: 0}
  - {at: 31s, delete: pod/db-1}
  - {at: 1m, expect: sts/db, images: {v1: 2, v2: 1}}
  - {at: 61s, set: sts/db, ordinals: {start: 1}}
  - {at: 90s, expect: pod/db-0, exists: false}
  - {at: 90s, expect: pod/db-3, images: {v2: 1}}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# Before 1.37 maxUnavailable does nothing: even a parallel StatefulSet is updated one pod at a time.
era: "1.34"
checks: all
images: {v2: {ready: 10s}}
nodes: [{name: node, count: 2}]
statefulSets: [{name: db, replicas: 4, image: v1, podManagementPolicy: Parallel, maxUnavailable: 2}]
steps:
  - {at: 10s, set: sts/db, image: v2}
  - {at: 2m, expect: sts/db, images: {v2: 4}, minReady: 3}
---
# Pods below the partition keep the old revision, even when they are made again.
# Lowering it finishes the update.
checks: all
nodes: [{name: node, count: 2}]
statefulSets: [{name: db, replicas: 4, image: v1, partition: 2, revisionHistoryLimit: 0}]
steps:
  - {at: 10s, set: sts/db, image: v2}
  - {at: 1m, expect: sts/db, images: {v1: 2, v2: 2}, minReady: 3}
  - {at: 61s, delete: pod/db-0}
  - {at: 90s, expect: pod/db-0, images: {v1: 1}, starts: 2}
  - {at: 91s, set: sts/db, partition: 0}
  - {at: 150s, expect: sts/db, images: {v2: 4}, created: 5}
  - {at: 151s, set: sts/db, partition: 4, image: v1}
  - {at: 155s, delete: pod/db-1}
  - {at: 3m, expect: sts/db, images: {v2: 4}, created: 6}
variants:
  - {name: "1.34", era: "1.34"}
  - {name: "1.37", era: "1.37"}
---
# Before 1.34 a parallel set's update does not wait for minReadySeconds.
checks: [no-premature-kill]
statefulSets: [{name: db, replicas: 3, podManagementPolicy: Parallel, minReadySeconds: 60}]
steps:
  - {at: 10s, set: sts/db, image: v2}
  - {at: 1m, expect: sts/db, deleted: 1}
variants:
  - {name: "1.33", era: "1.33", violates: [expect]}
  - {name: "1.34", era: "1.34"}
---
# A parallel set's batches count the pods that it has, so its fourth to seventh are made together.
nodes: [a]
statefulSets: [{name: db, replicas: 3, podManagementPolicy: Parallel}]
steps:
  - {at: 10s, fail: statefulset-controller, verb: create, resource: pods}
  - {at: 10s, set: sts/db, replicas: 7}
  - {at: 10s, when: {event: api.failed, actor: statefulset-controller}, pause: statefulset-controller/workers, for: 20s}
  - {at: 20s, expect: sts/db, created: 3}
