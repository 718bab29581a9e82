# The cluster that runs app.yaml, part of the way through a rollout.
apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata:
    labels: {pool: general}
    name: worker-1
  spec: {}
  status:
    allocatable: {cpu: 3920m, memory: 15Gi, pods: "58"}
    capacity: {cpu: "4", memory: 16Gi, pods: "58"}
    nodeInfo: {kubeletVersion: v1.34.3}
- apiVersion: v1
  kind: Node
  metadata:
    labels: {pool: general}
    name: worker-2
  spec: {unschedulable: true}
  status:
    capacity: {cpu: "4", memory: 16Gi}
- apiVersion: v1
  kind: Node
  metadata: {name: control}
  spec:
    taints:
    - {effect: NoSchedule, key: node-role.kubernetes.io/control-plane}
  status:
    allocatable: {cpu: "2", memory: 4Gi}
- apiVersion: v1
  kind: Pod
  metadata:
    labels: {app: web, pod-template-hash: bbb}
    name: web-bbb-1
    namespace: shop
    ownerReferences:
    - {apiVersion: apps/v1, controller: true, kind: ReplicaSet, name: web-bbb, uid: rs-b}
    uid: pod-1
  spec:
    containers:
    - {image: "shop/web:1", name: server}
    nodeName: worker-2
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata:
    labels: {app: web, pod-template-hash: ccc}
    name: web-ccc-1
    namespace: shop
    ownerReferences:
    - {apiVersion: apps/v1, controller: true, kind: ReplicaSet, name: web-ccc, uid: rs-c}
    uid: pod-2
  spec:
    containers:
    - {image: "shop/web:2", name: server}
    nodeName: worker-1
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata:
    deletionTimestamp: "2025-03-01T10:00:00Z"
    labels: {app: web, pod-template-hash: ccc}
    name: web-ccc-2
    namespace: shop
    ownerReferences:
    - {apiVersion: apps/v1, controller: true, kind: ReplicaSet, name: web-ccc, uid: rs-c}
  spec:
    containers:
    - {image: "shop/web:2", name: server}
    nodeName: worker-2
- apiVersion: v1
  kind: Pod
  metadata: {name: migrate-1, namespace: shop}
  spec:
    containers:
    - {image: migrate, name: job}
    nodeName: worker-1
  status: {phase: Succeeded}
- apiVersion: v1
  kind: Pod
  metadata:
    name: db-0
    namespace: shop
    ownerReferences:
    - {apiVersion: apps/v1, controller: true, kind: StatefulSet, name: db, uid: sts}
  spec:
    containers:
    - {image: db, name: db}
    nodeName: worker-2
- apiVersion: v1
  kind: Pod
  metadata:
    annotations: &mirror {kubernetes.io/config.mirror: SECRET-mirror}
    name: etcd-control
    namespace: kube-system
  spec:
    containers:
    - {image: etcd, name: etcd}
    nodeName: control
- apiVersion: v1
  kind: Pod
  metadata: {annotations: *mirror, name: proxy-control, namespace: kube-system}
  spec:
    containers:
    - {image: proxy, name: proxy}
    nodeName: control
- apiVersion: v1
  kind: Pod
  metadata: {annotations: *mirror, name: proxy-worker-1, namespace: kube-system}
  spec:
    containers:
    - {image: proxy, name: proxy}
    nodeName: worker-1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"spec":{"env":[{"name":"PASSWORD","value":"SECRET-applied"}]}}
    creationTimestamp: "2025-03-01T09:00:00Z"
    managedFields:
    - fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          k:{"name":"server"}: {}
    name: web
    namespace: shop
    uid: web
  spec:
    fieldOfALaterRelease: true
    progressDeadlineSeconds: 600
    replicas: 3
    revisionHistoryLimit: 10
    selector:
      matchLabels: {app: web}
    strategy:
      rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
      type: RollingUpdate
    template:
      metadata:
        annotations: {checksum: SECRET-checksum}
        creationTimestamp: null
        labels: {app: web}
      spec: &current
        containers:
        - args: [--token=SECRET-argument]
          env:
          - {name: PASSWORD, value: SECRET-env}
          - {name: KEY, value: SECRET-flow}
          - name: POD
            valueFrom:
              fieldRef: {apiVersion: v1, fieldPath: metadata.name}
          image: shop/web:2
          imagePullPolicy: IfNotPresent
          name: server
          ports:
          - {containerPort: 8080, protocol: TCP}
          readinessProbe:
            failureThreshold: 3
            httpGet: {path: /, port: 8080, scheme: HTTP}
            initialDelaySeconds: 10
            periodSeconds: 10
            successThreshold: 1
            timeoutSeconds: 1
          resources:
            limits: {memory: 1Gi}
            requests: {cpu: 250m}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        nodeSelector: {pool: general}
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        serviceAccount: web
        serviceAccountName: web
        terminationGracePeriodSeconds: 5
        volumes:
        - {emptyDir: {}, name: scratch}
        - name: keys
          secret: {defaultMode: 420, secretName: shop}
  status: {replicas: 4, conditions: [{type: Progressing}]}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations: {deployment.kubernetes.io/revision: "11"}
    name: web-ccc
    namespace: shop
    ownerReferences: &owner
    - {apiVersion: apps/v1, controller: true, kind: Deployment, name: web, uid: web}
    uid: rs-c
  spec:
    replicas: 2
    selector:
      matchLabels: {app: web, pod-template-hash: ccc}
    template:
      metadata:
        annotations: {checksum: SECRET-checksum}
        labels: {app: web, pod-template-hash: ccc}
      spec: *current
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations: {deployment.kubernetes.io/revision: "10"}
    name: web-bbb
    namespace: shop
    ownerReferences: *owner
    uid: rs-b
  spec:
    replicas: 2
    selector:
      matchLabels: {app: web, pod-template-hash: bbb}
    template:
      metadata:
        labels: {app: web, pod-template-hash: bbb}
      spec:
        <<: *current
        containers:
        - image: shop/web:1
          name: server
          resources:
            requests: {cpu: 250m, memory: 1Gi}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations: {deployment.kubernetes.io/revision: "9"}
    name: web-aaa
    namespace: shop
    ownerReferences: *owner
    uid: rs-a
  spec:
    replicas: 0
    selector:
      matchLabels: {app: web, pod-template-hash: aaa}
    template:
      metadata:
        labels: {app: web, pod-template-hash: aaa}
      spec:
        containers:
        - {image: "shop/web:0", name: server}
kind: List
metadata:
  resourceVersion: ""
