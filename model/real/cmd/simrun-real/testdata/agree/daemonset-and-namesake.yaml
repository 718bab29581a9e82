# A DaemonSet takes its namesake's pod for its own.
apiVersion: simrun/v1
kind: Scenario
images: {slow: {stop: 20s}}
nodes: [a, b]
daemonSets: [{name: agent, image: slow}]
steps:
  - {at: 5s, set: node/a, taints: [maintenance:NoSchedule]}
  - {at: 10s, delete: ds/agent}
  - {at: 11s, create: ds/agent}
  - {at: 20s, set: node/a, taints: []}
