apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: mutating}
webhooks:
  - name: msite.example.com
    clientConfig: {service: {name: hooks, namespace: system, path: /mutate-site}}
    rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [sites]}]
  - name: mpod.example.com
    clientConfig: {url: "https://hooks.invalid/mutate-pod"}
    objectSelector: {matchLabels: {example.com/site: blog}}
    rules: [{apiGroups: [""], apiVersions: ["*"], operations: [CREATE], resources: [pods]}]
  - name: mset.example.com
    clientConfig: {service: {name: hooks, namespace: system, path: /mutate-set}}
    rules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [statefulsets]}]
  - name: optional.example.com
    failurePolicy: Ignore
    clientConfig: {service: {name: hooks, namespace: system, path: /absent}}
    rules: [{apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*/*"]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: validating}
webhooks:
  - name: vsite.example.com
    clientConfig: {service: {name: hooks, namespace: system, path: /validate-site}}
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: default}}
    rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE, UPDATE, DELETE], resources: [sites]}]
