# Neither of these forms of a kustomize patch configures a webhook.
- {op: remove, path: /webhooks/0}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: mutating}
webhooks: [{name: msite.example.com, timeoutSeconds: 3}]
