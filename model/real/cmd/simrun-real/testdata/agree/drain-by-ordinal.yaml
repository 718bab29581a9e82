# A drain takes the pods of the start in the same order on both engines.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
statefulSets: [{name: db, replicas: 7, podManagementPolicy: Parallel}]
budgets: [{name: db, maxUnavailable: 4}]
steps: [{at: 10s, drain: node/a, timeout: 3s}]
