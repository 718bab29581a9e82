# An orphaned ReplicaSet replaces a pod, and its name is not the same on both engines.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
deployments: [{name: web, replicas: 2}]
steps: [{at: 1s, delete: deployment/web, cascade: orphan}, {at: 5s, set: node/a, taints: ["k:NoExecute"]}]
