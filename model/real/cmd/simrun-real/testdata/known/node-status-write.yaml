# only a real kubelet makes
apiVersion: simrun/v1
kind: Scenario
nodes: [a]
pods: [{name: web, node: a}]
steps: [{at: 10s, restart: kubelet/a}, {at: 10s, when: {event: api.updated, actor: kubelet/a}, after: 5s, crash: pod/web}]
