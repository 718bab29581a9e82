apiVersion: simrun/v1
kind: Scenario
duration: 10s
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: app}
    spec:
      containers: [{name: main, image: v1, volumeMounts: [{name: kept, mountPath: /kept}, {name: scratch, mountPath: /scratch}]}]
      volumes:
        - {name: kept, persistentVolumeClaim: {claimName: undeclared}}
        - name: scratch
          ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
steps:
  - {at: 1s, expect: pod/app, running: 1, ready: 1}
  - {at: 5s, delete: pod/app}
