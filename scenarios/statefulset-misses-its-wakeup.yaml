apiVersion: simrun/v1
kind: Scenario
name: statefulset-misses-its-wakeup
description: >-
  A StatefulSet that is scaled down waits for a replaced pod to become available. An earlier timer swallows
  the one for that pod, and no other is set, since the surplus pod makes up the count. The surplus pod stays
  for good (fixed by #135428, in 1.36 and in later patches of 1.35).
duration: 2m
runs: 20
checks: [converges]
statefulSets:
  - {name: db, replicas: 2, minReadySeconds: 20}
steps:
  - {at: 10s, delete: pod/db-0}
  - {at: 11s, scale: sts/db, replicas: 1}
variants:
  - {name: "1.35", era: "1.35", violates: [converges]}
  - {name: "1.36", era: "1.36"}
