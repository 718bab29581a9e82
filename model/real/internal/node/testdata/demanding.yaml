apiVersion: simrun/v1
kind: Scenario
name: demanding
description: A pod that asks all it can of its host starts, crashes and goes, with none of what it names in the cluster.
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      nodeName: node-1
      hostNetwork: true
      serviceAccountName: default
      runtimeClassName: sandboxed
      imagePullSecrets: [{name: registry}]
      securityContext: {fsGroup: 7, runAsNonRoot: true, appArmorProfile: {type: RuntimeDefault}}
      volumes:
        - {name: claim, persistentVolumeClaim: {claimName: data}}
        - {name: block, persistentVolumeClaim: {claimName: raw}}
        - {name: config, configMap: {name: settings}}
        - {name: secret, secret: {secretName: keys}}
        - {name: both, projected: {sources: [{configMap: {name: settings}}, {serviceAccountToken: {path: token}}]}}
        - {name: scratch, emptyDir: {medium: Memory}}
        - {name: host, hostPath: {path: /var/lib/simrun-test, type: DirectoryOrCreate}}
        - {name: remote, nfs: {server: nfs.invalid, path: /}}
        - {name: driver, csi: {driver: disk.example.com}}
      containers:
        - name: c
          image: v1
          terminationMessagePolicy: FallbackToLogsOnError
          resources: {requests: {ephemeral-storage: 1Gi}}
          envFrom: [{secretRef: {name: keys}}]
          env: [{name: PART, valueFrom: {configMapKeyRef: {name: settings, key: part}}}]
          volumeDevices: [{name: block, devicePath: /dev/raw}]
          volumeMounts:
            - {name: claim, mountPath: /claim, subPathExpr: $(PART)}
            - {name: config, mountPath: /config, subPath: file}
            - {name: secret, mountPath: /secret}
            - {name: both, mountPath: /both}
            - {name: scratch, mountPath: /scratch}
            - {name: host, mountPath: /host}
            - {name: remote, mountPath: /remote}
            - {name: driver, mountPath: /driver}
  - apiVersion: v1
    kind: Pod
    metadata: {name: apart}
    spec:
      nodeName: node-1
      hostUsers: false
      securityContext: {sysctls: [{name: net.ipv4.tcp_rmem, value: "4096 8192 16384"}]}
      containers: [{name: c, image: v1, readinessProbe: {httpGet: {port: 80}}, lifecycle: {preStop: {httpGet: {port: 80}}}}]
nodes: [{name: node-1, sources: [api, file, http]}]
pods:
  - {name: agent, node: node-1, source: file}
  - {name: fetched, node: node-1, source: http}
deployments: [{name: app, replicas: 2}]
steps:
  - {at: 1s, expect: pod/web, ready: 1}
  - {at: 1s, expect: pod/apart, ready: 1}
  - {at: 5s, crash: pod/web}
  - {at: 20s, expect: pod/web, ready: 1, starts: 2}
  - {at: 21s, restart: kubelet/node-1}
  - {at: 30s, delete: pod/web}
  - {at: 30s, delete: pod/apart}
  - {at: 30s, set: pod/agent, image: v2}
  - {at: 30s, set: deployment/app, image: v2}
