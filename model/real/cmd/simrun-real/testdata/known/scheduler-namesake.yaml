# scheduler exits
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
statefulSets: [{name: db}]
steps: [{at: 10s, disconnect: scheduler/pods, for: 10s}, {at: 11s, delete: pod/db-0, force: true}]
