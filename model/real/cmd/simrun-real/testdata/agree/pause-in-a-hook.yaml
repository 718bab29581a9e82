# A preStop hook is charged to the grace by the clock.
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
pods: [{name: web, node: a, preStop: 1s}]
steps: [{at: 10s, delete: pod/web}, {at: 10.5s, pause: kubelet/a, for: 5s}]
