# A container with a readiness probe waits for a probe, though the one beside it has none.
apiVersion: simrun/v1
kind: Scenario
images: {late: {ready: 15s}}
nodes: [a]
statefulSets: [{name: db, replicas: 0, image: late, readinessProbe: {}, extraContainers: [{name: second, image: v1}]}]
steps: [{at: 1s, set: sts/db, replicas: 2}]
