# Each way of stating a budget, at the start and after a change. Percentages round up.
duration: 1m
checks: all
nodes: [{name: node, count: 2}]
deployments: [{name: web, replicas: 5}]
statefulSets: [{name: db, replicas: 3}]
daemonSets: [{name: agent}]
pods: [{name: bare-1, labels: {app: bare}}, {name: bare-2, labels: {app: bare}}]
budgets:
  - {name: web, selector: {app: web}, minAvailable: 50%}
  - {name: db, selector: {app: db}, maxUnavailable: 50%}
  - {name: agent, selector: {app: agent}, maxUnavailable: 1}
  - {name: bare, selector: {app: bare}, maxUnavailable: 1}
steps:
  - {at: 1s, expect: pdb/web, disruptionsAllowed: 2}
  - {at: 1s, expect: pdb/db, disruptionsAllowed: 2}
  # A DaemonSet has no scale, and a bare pod no controller: only a number of minAvailable suits them.
  - {at: 1s, expect: pdb/agent, disruptionsAllowed: 0}
  - {at: 1s, expect: pdb/bare, disruptionsAllowed: 0}
  - {at: 5s, set: pdb/agent, minAvailable: 1}
  - {at: 5s, set: pdb/bare, minAvailable: 1}
  - {at: 5s, scale: deployment/web, replicas: 8}
  - {at: 50s, expect: pdb/agent, disruptionsAllowed: 1}
  - {at: 50s, expect: pdb/bare, disruptionsAllowed: 1}
  - {at: 50s, expect: pdb/web, disruptionsAllowed: 4}
---
# A budget that has changed since its controller last ran refuses every eviction.
duration: 2m
checks: all
nodes: [{name: node}]
deployments: [{name: web, replicas: 3}]
budgets: [{name: web, selector: {app: web}, maxUnavailable: 1}]
steps:
  - {at: 1s, restart: controller-manager, for: 30s}
  - {at: 2s, set: pdb/web, maxUnavailable: 2}
  - {at: 5s, evict: pod, of: deployment/web, count: 1}
  - {at: 25s, expect: deployment/web, evicted: 0}
  - {at: 60s, evict: pod, of: deployment/web, count: 3}
  - {at: 110s, expect: deployment/web, evicted: 2, ready: 3}
---
# An eviction is charged at once, so a controller that cannot see the pod go grants no second one. After two minutes it
# forgets the charge, and grants one that the budget cannot afford.
duration: 4m
checks: [budget-holds]
variants: [{name: latest, era: latest, violates: [budget-holds]}]
nodes: [{name: node}]
pods: [{name: web-1, labels: {app: web}}, {name: web-2, labels: {app: web}}, {name: web-3, labels: {app: web}}]
budgets: [{name: web, selector: {app: web}, minAvailable: 2}]
steps:
  - {at: 1s, delay: disruption-controller/pods, for: 3m}
  - {at: 2s, evict: pod/web-1}
  - {at: 10s, evict: pod/web-2}
  - {at: 110s, expect: pod/web-2, exists: true}
  - {at: 110s, expect: pdb/web, disruptionsAllowed: 0}
  - {at: 130s, expect: pdb/web, disruptionsAllowed: 1}
  - {at: 135s, evict: pod/web-2}
---
# A pod that is not ready may go only while its budget is met, unless the policy is AlwaysAllow.
duration: 2m
checks: all
nodes: [{name: node}]
pods: [{name: web-1, labels: {app: web}}, {name: web-2, labels: {app: web}}, {name: web-3, labels: {app: web}}]
budgets: [{name: web, selector: {app: web}, minAvailable: 2}]
steps:
  - {at: 1s, unhealthy: pod/web-1, for: 100s}
  - {at: 1s, unhealthy: pod/web-2, for: 100s}
  - {at: 20s, evict: pod/web-1}
  - {at: 40s, expect: pod/web-1, exists: true}
  - {at: 41s, set: pdb/web, unhealthyPodEvictionPolicy: AlwaysAllow}
  - {at: 45s, evict: pod/web-1}
  - {at: 45s, evict: pod/web-3}
  - {at: 90s, expect: pod/web-1, exists: false}
  - {at: 90s, expect: pod/web-3, exists: true}
