package poddefaults

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

const (
	written = `
serviceAccountName: shop
containers:
- {name: a, image: web, readinessProbe: {httpGet: {port: 80}, periodSeconds: 3}}
- {name: b, image: "registry:5000/web:2", ports: [{containerPort: 80}], lifecycle: {preStop: {httpGet: {port: 80}}}}
volumes: [{name: scratch}, {name: token, projected: {sources: [{serviceAccountToken: {path: t}}]}}]`
	stored = `
serviceAccountName: shop
serviceAccount: shop
dnsPolicy: ClusterFirst
restartPolicy: Always
schedulerName: default-scheduler
securityContext: {}
terminationGracePeriodSeconds: 30
containers:
- name: a
  image: web
  imagePullPolicy: Always
  terminationMessagePath: /dev/termination-log
  terminationMessagePolicy: File
  readinessProbe: {httpGet: {port: 80, path: /, scheme: HTTP}, periodSeconds: 3, timeoutSeconds: 1, successThreshold: 1, failureThreshold: 3}
- name: b
  image: "registry:5000/web:2"
  imagePullPolicy: IfNotPresent
  terminationMessagePath: /dev/termination-log
  terminationMessagePolicy: File
  ports: [{containerPort: 80, protocol: TCP}]
  lifecycle: {preStop: {httpGet: {port: 80, path: /, scheme: HTTP}}}
volumes:
- {name: scratch, emptyDir: {}}
- {name: token, projected: {defaultMode: 420, sources: [{serviceAccountToken: {path: t, expirationSeconds: 3600}}]}}`
)

func TestDefaultsGoInAndComeOut(t *testing.T) {
	parse := func(text string) *corev1.PodSpec {
		pod := new(corev1.PodSpec)
		err := yaml.UnmarshalStrict([]byte(text), pod)
		if err != nil {
			t.Fatal(err)
		}
		return pod
	}
	for name, c := range map[string]struct {
		change   func(*corev1.PodSpec)
		from, to string
	}{
		"a template":   {SetTemplate, written, stored},
		"a pod":        {SetPod, written, stored + "\nenableServiceLinks: true"},
		"omitted":      {Omit, stored + "\nenableServiceLinks: true", written},
		"none to omit": {Omit, written, written},
	} {
		pod := parse(c.from)
		c.change(pod)
		if diff := cmp.Diff(parse(c.to), pod); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
