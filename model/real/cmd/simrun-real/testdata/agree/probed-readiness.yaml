# A container with a readiness probe is ready at a probe, and no sooner.
apiVersion: simrun/v1
kind: Scenario
images: {late: {ready: 15s}}
nodes: [a]
statefulSets: [{name: db, replicas: 0, image: late, readinessProbe: {}}]
steps: [{at: 1s, set: sts/db, replicas: 2}]
