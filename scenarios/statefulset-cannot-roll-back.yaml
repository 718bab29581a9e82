apiVersion: simrun/v1
kind: Scenario
name: statefulset-cannot-roll-back
description: >-
  An ordered StatefulSet waits for every pod to be ready before it updates any. So a pod with a broken image
  stays after the template is put back, until someone deletes it (kubernetes#67250). Every release from 1.31
  to 1.37 does this.
duration: 13m
runs: 20
images: {bad: {ready: never}}
statefulSets:
  - {name: db, replicas: 3, image: v1, readinessProbe: {periodSeconds: 10}}
steps:
  - {at: 10s, set: sts/db, image: bad}
  - {at: 1m, set: sts/db, image: v1}
  - {at: 10m, expect: sts/db, ready: 3}
  - {at: 11m, delete: pod/db-2}
variants:
  - {name: "1.31", era: "1.31", violates: [expect]}
  - {name: "1.37", era: "1.37", violates: [expect]}
