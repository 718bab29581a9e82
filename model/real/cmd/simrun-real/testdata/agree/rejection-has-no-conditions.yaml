# A rejected pod has no time of unreadiness, so a Job's back-off counts from its creation.
apiVersion: simrun/v1
kind: Scenario
images: {task: {exits: 5s}}
nodes: [{name: a, labels: {zone: x}}]
jobs: [{name: batch, image: task, completions: 2, nodeSelector: {zone: x}}]
steps:
  - {at: 1s, delay: scheduler/nodes, for: 1m}
  - {at: 2s, set: node/a, labels: {zone: z}}
  - {at: 2s, when: {event: api.created, actor: job-controller}, pause: kubelet/a/loop, for: 30s}
