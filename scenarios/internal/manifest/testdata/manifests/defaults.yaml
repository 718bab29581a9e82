# A pod that spells out the defaults of many fields.
apiVersion: v1
kind: Pod
metadata: {name: p, annotations: {a: b}}
spec:
  serviceAccount: x
  enableServiceLinks: true
  preemptionPolicy: PreemptLowerPriority
  securityContext: {}
  terminationGracePeriodSeconds: 30
  initContainers:
  - {name: i, image: "a:latest", imagePullPolicy: Always, restartPolicy: Always, resources: {limits: {memory: 1Ki}}}
  - {name: j, image: "a@sha256:1", imagePullPolicy: IfNotPresent, resources: {requests: {cpu: 2}}}
  containers:
  - name: c
    image: b
    imagePullPolicy: Always
    env: [{name: a, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: x}}}, {name: b, valueFrom: {fileKeyRef: {optional: false, key: k}}}]
    lifecycle: {preStop: {httpGet: {path: /, scheme: HTTP, port: 1}}}
    livenessProbe: {grpc: {port: 1, service: ""}, timeoutSeconds: 1, periodSeconds: 10, failureThreshold: 3}
    ports: [{containerPort: 1, protocol: TCP, hostPort: 4}]
  volumes:
  - {name: a, emptyDir: {}}
  - {name: b, secret: {defaultMode: 420}}
  - {name: c, configMap: {defaultMode: 256}}
  - {name: d, hostPath: {path: /, type: ""}}
  - {name: e, image: {reference: x, pullPolicy: Always}}
  - {name: f, ephemeral: {volumeClaimTemplate: {spec: {volumeMode: Filesystem}}}}
  - {name: g, downwardAPI: {defaultMode: 420, items: [{path: a, fieldRef: {apiVersion: v1}}]}}
  - {name: h, projected: {defaultMode: 420, sources: [{serviceAccountToken: {expirationSeconds: 3600}}]}}
