# waits for controller.decided
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
statefulSets: [{name: db}]
steps:
  - {at: 1s, set: sts/db, replicas: 2}
  - {when: {event: controller.decided}, pause: scheduler, for: 10s}
