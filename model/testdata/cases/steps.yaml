# A fault that an event sets off outlasts the controller's expectations, as its length says.
era: before-21856
checks: [no-surplus-pods]
violates: [no-surplus-pods]
replicaSets: [{name: web, replicas: 2}]
steps:
  - {at: 10s, set: rs/web, replicas: 4}
  - {when: expectations.set, delay: replicaset-controller/pods, for: 7m}
