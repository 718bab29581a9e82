# A status is written only after a read, so a kubelet can die between the two.
apiVersion: simrun/v1
kind: Scenario
settings: {network: 10ms}
nodes: [{name: a, cpu: 1}]
steps:
  - {at: 10s, create: pod/big, node: a, cpu: 2}
  - {when: pod.rejected, after: 15ms, restart: kubelet/a, for: 30s}
