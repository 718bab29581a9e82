# A lagging cache keeps the DaemonSet controller from renumbering a revision. Its pods are right, so nothing has stalled.
apiVersion: simrun/v1
kind: Scenario
duration: 2m
checks: all
nodes: [a]
daemonSets: [{name: agent}]
steps:
  - {at: 10s, delay: daemonset-controller/controllerrevisions, for: 40s}
  - {at: 11s, set: ds/agent, image: v2}
  - {at: 20s, set: ds/agent, image: v1}
