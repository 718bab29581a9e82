# A small shop on two nodes, laid out as kubectl prints a List.
apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-a
  status:
    allocatable: {cpu: "2", memory: 4Gi, pods: "110"}
- apiVersion: v1
  kind: Node
  metadata:
    name: worker-b
  status:
    allocatable: {cpu: "2", memory: 4Gi, pods: "110"}
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      example.com/pager: hush-pager
    name: frontend
    namespace: default
    uid: deployment-0
  spec:
    replicas: 2
    selector:
      matchLabels: {app: frontend}
    template:
      metadata:
        labels: {app: frontend}
      spec:
        containers:
        - name: server
          image: shop/frontend:1.4
          env:
          - {name: TOKEN, value: hush-token}
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            initialDelaySeconds: 10
          resources:
            requests: {cpu: 100m, memory: 64Mi}
  status: {availableReplicas: 2, replicas: 2}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
    name: frontend-5d8f7c
    namespace: default
    ownerReferences:
    - {apiVersion: apps/v1, controller: true, kind: Deployment, name: frontend, uid: deployment-0}
    uid: replicaset-0
  spec:
    replicas: 2
    selector:
      matchLabels: {app: frontend, pod-template-hash: 5d8f7c}
    template:
      metadata:
        labels: {app: frontend, pod-template-hash: 5d8f7c}
      spec:
        containers:
        - name: server
          image: shop/frontend:1.4
          env:
          - {name: TOKEN, value: hush-token}
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            initialDelaySeconds: 10
          resources:
            requests: {cpu: 100m, memory: 64Mi}
- apiVersion: v1
  kind: Pod
  metadata:
    labels: {app: frontend, pod-template-hash: 5d8f7c}
    name: frontend-5d8f7c-x2x4q
    namespace: default
    ownerReferences:
    - {apiVersion: apps/v1, controller: true, kind: ReplicaSet, name: frontend-5d8f7c, uid: replicaset-0}
  spec:
    containers:
    - {name: server, image: "shop/frontend:1.4"}
    nodeName: worker-a
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata:
    labels: {app: frontend, pod-template-hash: 5d8f7c}
    name: frontend-5d8f7c-m7k9z
    namespace: default
    ownerReferences:
    - {apiVersion: apps/v1, controller: true, kind: ReplicaSet, name: frontend-5d8f7c, uid: replicaset-0}
  spec:
    containers:
    - {name: server, image: "shop/frontend:1.4"}
    nodeName: worker-b
  status: {phase: Running}
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      example.com/pager: hush-pager
    name: basket
    namespace: default
    uid: deployment-1
  spec:
    replicas: 1
    selector:
      matchLabels: {app: basket}
    template:
      metadata:
        labels: {app: basket}
      spec:
        containers:
        - name: server
          image: shop/basket:1.4
          env:
          - {name: TOKEN, value: hush-token}
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            initialDelaySeconds: 10
          resources:
            requests: {cpu: 100m, memory: 64Mi}
  status: {availableReplicas: 1, replicas: 1}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
    name: basket-7b6c9d
    namespace: default
    ownerReferences:
    - {apiVersion: apps/v1, controller: true, kind: Deployment, name: basket, uid: deployment-1}
    uid: replicaset-1
  spec:
    replicas: 1
    selector:
      matchLabels: {app: basket, pod-template-hash: 7b6c9d}
    template:
      metadata:
        labels: {app: basket, pod-template-hash: 7b6c9d}
      spec:
        containers:
        - name: server
          image: shop/basket:1.4
          env:
          - {name: TOKEN, value: hush-token}
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            initialDelaySeconds: 10
          resources:
            requests: {cpu: 100m, memory: 64Mi}
- apiVersion: v1
  kind: Pod
  metadata:
    labels: {app: basket, pod-template-hash: 7b6c9d}
    name: basket-7b6c9d-p4w8r
    namespace: default
    ownerReferences:
    - {apiVersion: apps/v1, controller: true, kind: ReplicaSet, name: basket-7b6c9d, uid: replicaset-1}
  spec:
    containers:
    - {name: server, image: "shop/basket:1.4"}
    nodeName: worker-a
  status: {phase: Running}
- apiVersion: v1
  kind: Service
  metadata: {name: frontend, namespace: default}
  spec:
    ports: [{port: 80}]
    selector: {app: frontend}
    type: LoadBalancer
- apiVersion: v1
  kind: Secret
  metadata: {name: payments, namespace: default}
  stringData: {key: hush-key}
kind: List
