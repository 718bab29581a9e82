# As a chart renders it: empty documents, and kinds with no model.
---
# Source: shop/templates/unused.yaml
---
apiVersion: v1
kind: Secret
metadata:
  name: shop
  namespace: shop
stringData:
  password: SECRET-data
  config.ini: |
    token: SECRET-block
    SECRET-line
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: shop
  namespace: shop
spec:
  summary: "{{ $labels.pod }} is down"
  detail: pod {{ $labels.pod }} is down
  runbook: |
    {{ range .Alerts }}
    name: {{ .Name }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  annotations:
    note: SECRET-annotation
spec:
  replicas: 3
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
      annotations:
        checksum: SECRET-checksum
    spec:
      serviceAccountName: web
      terminationGracePeriodSeconds: 5
      nodeSelector:
        pool: general
      containers:
        - name: server
          image: shop/web:2
          args:
            - --token=SECRET-argument
          ports:
            - containerPort: 8080
          env:
            - name: PASSWORD
              value: SECRET-env
            - {name: KEY, value: "SECRET-flow"}
            - name: POD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
          readinessProbe:
            initialDelaySeconds: 10
            httpGet:
              port: 8080
          resources:
            requests:
              cpu: 0.25
            limits:
              memory: 1024Mi
      volumes:
        - name: scratch
        - name: keys
          secret:
            secretName: shop
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
spec:
  type: LoadBalancer
  ports:
    - port: 443
---
