# A Node that is made again long after its namesake is unreachable until its kubelet renews, and failed updates are tried for 100ms.
apiVersion: simrun/v1
kind: Scenario
duration: 6m7.2s
seed: 675329695
images: {late: {ready: 15s}, broken: {ready: never}}
nodes: [{name: node, count: 2}]
daemonSets: [{name: agent, image: late, grace: 1m, tolerations: [dedicated]}]
services: [{name: agent, type: ClusterIP, selector: {app: agent}}]
steps:
  - {at: 10s, delay: kubelet/node-1/api, for: 10s}
  - {at: 11s, drain: node/node-1, timeout: 1m}
  - {at: 13s, stale: kubelet/node-1/api, by: 40s, for: 11s}
  - {at: 13s, restart: kubelet/node-1}
  - {at: 13s, set: node/node-1, unschedulable: false}
  - {at: 43.5s, restart: kubelet/node-1, for: 2s}
  - {at: 48.5s, set: node/node-1, taints: ['dedicated:NoExecute']}
  - {at: 49s, delay: kubelet/node-1/nodes, for: 20s}
  - {at: 50s, set: node/node-1, taints: []}
  - {at: 2m52s, set: ds/agent, image: v3}
  - {at: 2m53s, set: ds/agent, image: v1}
  - {at: 2m53.1s, set: ds/agent, image: broken}
  - {at: 3m54.1s, delete: node/node-1}
  - {at: 3m55.1s, delay: node-lifecycle-controller/nodes, for: 1m30s}
  - {at: 3m55.2s, evict: pod, of: ds/agent}
  - {at: 3m55.2s, fail: node-lifecycle-controller, verb: update, count: 6}
  - {at: 5m56.2s, create: node/node-1}
  - {at: 5m56.2s, delete: pod, of: ds/agent, pick: newest, force: true}
  - {at: 5m57.2s, drain: node/*, timeout: 1m}
