apiVersion: simrun/v1
kind: Scenario
name: forced-delete-waits
description: >-
  A forced delete does not cut short a stop that is under way, so the container runs on for its first
  grace with no pod in the API (kubernetes#113717). A namesake then runs beside it. Every release from
  1.31 to 1.37 does this.
duration: 90s
runs: 20
images:
  stubborn: {stop: 10m}
pods:
  - {name: db, node: node-1, image: stubborn, grace: 1m}
steps:
  - {at: 10s, delete: pod/db}
  - {at: 15s, delete: pod/db, force: true}
  - {at: 25s, create: pod/db, node: node-1}
checks: [at-most-one]
variants:
  - {name: "2016", era: after-24142}
  - {name: "1.31", era: "1.31", violates: [at-most-one]}
  - {name: "1.37", era: "1.37", violates: [at-most-one]}
