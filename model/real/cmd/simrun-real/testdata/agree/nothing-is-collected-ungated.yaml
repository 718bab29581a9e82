# A dead container is kept until the first cleanup, so that its restart counts towards a back-off.
apiVersion: simrun/v1
kind: Scenario
images: {failing: {exits: 15s, exitCode: 1}}
duration: 3m
nodes: [a]
pods: [{name: web, node: a, image: failing}, {name: agent, node: a, source: file}]
steps:
  - {at: 5s, reboot: node/a, for: 2s}
  - {at: 5s, delay: kubelet/a/api, for: 80s}
