apiVersion: v1
kind: Node
metadata: {name: a}
spec:
  taints:
    - {key: dedicated, value: db, effect: NoSchedule}
    - {key: node.kubernetes.io/unreachable, effect: NoExecute, timeAdded: "2026-01-01T00:00:00Z"}
status:
  capacity: {cpu: 4, memory: 8Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 3
  ordinals: {start: 9}
  selector:
    matchLabels: {app: db}
  volumeClaimTemplates:
    - metadata: {name: data}
  template:
    metadata:
      labels: {app: db}
    spec:
      tolerations:
        - {key: dedicated, operator: Exists}
      containers:
        - name: db
          image: db:1
          readinessProbe:
            tcpSocket: {port: 5432}
            periodSeconds: 5
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      priorityClassName: system-node-critical
      containers:
        - {name: agent, image: agent:1}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, uid: u1}
spec:
  completions: 2
  selector:
    matchLabels: {batch.kubernetes.io/controller-uid: u1}
  template:
    metadata:
      labels: {batch.kubernetes.io/controller-uid: u1, batch.kubernetes.io/job-name: migrate, controller-uid: u1, job-name: migrate}
    spec:
      restartPolicy: Never
      containers:
        - {name: migrate, image: migrate:1}
status: {active: 1, startTime: "2026-01-01T00:00:00Z"}
---
apiVersion: batch/v1
kind: Job
metadata: {name: done}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: c, image: i}]}
status:
  conditions:
    - {type: Complete, status: "True"}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: db}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: db}
---
apiVersion: v1
kind: PodList
items:
  - metadata: {name: db-10, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]}
    spec: {nodeName: a, containers: [{name: db, image: db:1}]}
  - metadata: {name: db-11, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]}
    spec: {containers: [{name: db, image: db:1}]}
  - metadata: {name: db-9, labels: {app: db}}
    spec: {nodeName: b, containers: [{name: db, image: db:1}]}
  - metadata: {name: agent-x, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}]}
    spec: {nodeName: b, containers: [{name: agent, image: agent:1}]}
  - metadata: {name: migrate-x, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: migrate, uid: u1, controller: true}]}
    spec: {nodeName: b, restartPolicy: Never, containers: [{name: migrate, image: migrate:1}]}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: db-abc, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]}
revision: 1
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}}
---
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: db}}
---
{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: main, namespace: monitoring}, spec: {replicas: 2}}
