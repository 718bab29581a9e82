package operator

import (
	"context"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// database is a StatefulSet of two pods, and its Service.
func database(policy string) string {
	return `
    - {apiVersion: v1, kind: Service, metadata: {name: db}, spec: {selector: {app: db}, ports: [{name: sql, port: 1, targetPort: sql}]}}
    - apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        replicas: 2
        serviceName: db
        selector: {matchLabels: {app: db}}
        persistentVolumeClaimRetentionPolicy: {` + policy + `}
        template: {metadata: {labels: {app: db}}, spec: {containers: [{name: c, image: i, ports: [{name: sql, containerPort: 5432}]}]}}
        volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
`
}

// endsWith is an operator that does nothing, and checks what describe says at the end.
func endsWith(want string, describe func(context.Context, client.Reader) ([]string, error)) Operator {
	return Operator{Name: "op", Setup: func(manager.Manager) error { return nil }, AtEnd: map[string]Check{
		"end": func(ctx context.Context, truth client.Reader) error {
			lines, err := describe(ctx, truth)
			if got := strings.Join(lines, "; "); err == nil && got != want {
				err = fmt.Errorf("got %q, want %q", got, want)
			}
			return err
		},
	}}
}

func describeClaims(ctx context.Context, truth client.Reader) (lines []string, err error) {
	var claims corev1.PersistentVolumeClaimList
	err = truth.List(ctx, &claims, client.MatchingLabels{"app": "db"})
	for _, c := range claims.Items {
		lines = append(lines, fmt.Sprint(c.Name, " ", c.Status.Phase, " ", c.Status.Capacity.Storage()))
	}
	return lines, err
}

func TestAStatefulSetsClaimsBindGrowAndGo(t *testing.T) {
	const (
		first, second = "data-db-0 Bound 1Gi", "data-db-1 Bound 1Gi"
		shrink        = "{at: 5s, set: sts/db, replicas: 1}"
		discard       = "{at: 5s, delete: persistentvolumeclaim/data-db-1}"
	)
	for _, c := range []struct{ policy, steps, want string }{
		{"", "{at: 5s, set: sts/db, replicas: 3}", first + "; " + second + "; data-db-2 Bound 1Gi"},
		{"", "{at: 5s, set: persistentvolumeclaim/data-db-1, spec: {resources: {requests: {storage: 2Gi}}}}", first + "; data-db-1 Bound 2Gi"},
		{"", shrink, first + "; " + second},
		{"", "{at: 5s, delete: sts/db}", first + "; " + second},
		{"", discard + ", {at: 20s, set: sts/db, replicas: 1}", first},
		{"whenScaled: Delete", shrink, first},
		{"whenScaled: Delete", "{at: 5s, delete: pod/db-1}", first + "; " + second},
		{"whenDeleted: Delete", "{at: 5s, delete: sts/db}", ""},
	} {
		breaks(t, play(t, "objects:"+database(c.policy)+"steps: ["+c.steps+"]", endsWith(c.want, describeClaims)))
	}
	held := play(t, "objects:"+database("")+"steps: ["+discard+"]", endsWith(first+"; "+second, describeClaims))
	tells(t, breaks(t, held, "no-stuck-deletion"), `data-db-1.*pvc-protection`)
}

func TestPodsHaveTheirIdentityAndEndpoints(t *testing.T) {
	op := endsWith("db-0.db data-db-0; db-0 5432; db-1 5432", func(ctx context.Context, truth client.Reader) ([]string, error) {
		var pod corev1.Pod
		var endpoints corev1.Endpoints //nolint:staticcheck // Operators still read them.
		for name, object := range map[string]client.Object{"db-0": &pod, "db": &endpoints} {
			if err := truth.Get(ctx, client.ObjectKey{Namespace: "default", Name: name}, object); err != nil {
				return nil, err
			}
		}
		lines := []string{pod.Spec.Hostname + "." + pod.Spec.Subdomain + " " + pod.Spec.Volumes[0].PersistentVolumeClaim.ClaimName}
		for _, address := range endpoints.Subsets[0].Addresses {
			lines = append(lines, fmt.Sprint(address.Hostname, " ", endpoints.Subsets[0].Ports[0].Port))
		}
		return lines, nil
	})
	op.Setup = func(mgr manager.Manager) error {
		return mgr.GetAPIReader().List(context.Background(), &corev1.EndpointsList{})
	}
	breaks(t, play(t, "objects:"+database(""), op))
}

func TestNamespacesAreThereAndADeletedOneIsEmptied(t *testing.T) {
	op := endsWith("default; kube-system; kept; configmap kept/c; configmap shop/again", func(ctx context.Context, truth client.Reader) (lines []string, err error) {
		for _, name := range []string{"default", "kube-system", "kept", "gone"} {
			if truth.Get(ctx, client.ObjectKey{Name: name}, &corev1.Namespace{}) == nil {
				lines = append(lines, name)
			}
		}
		var maps corev1.ConfigMapList
		err = truth.List(ctx, &maps)
		for _, c := range maps.Items {
			lines = append(lines, "configmap "+c.Namespace+"/"+c.Name)
		}
		return lines, err
	})
	op.Setup = func(mgr manager.Manager) error {
		return mgr.GetAPIReader().Get(context.Background(), client.ObjectKey{Name: "kube-system"}, &corev1.Namespace{})
	}
	in := func(namespace, name string) string {
		return "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: " + namespace + ", name: " + name + "}}"
	}
	got := play(t, "objects: ["+in("kept", "c")+", "+in("gone", "c")+", "+in("shop", "c")+`]
steps:
  - {at: 5s, delete: namespace/gone}
  - {at: 5s, delete: namespace/shop}
  - {at: 6s, create: `+in("gone", "late")+`}
  - {at: 7s, set: namespace/gone, metadata: {labels: {too: late}}}
  - {at: 11s, create: `+in("gone", "later")+`}
  - {at: 17s, create: {apiVersion: v1, kind: Namespace, metadata: {name: shop}}}
  - {at: 18s, create: `+in("shop", "again")+`}
`, op)
	breaks(t, got)
	tells(t, strings.Join(got.Warnings, "\n"), `namespace gone because it is being terminated`, `namespaces "gone" not found`)
}

func TestARunWaitsForANamespaceToTerminate(t *testing.T) {
	var phases []corev1.NamespacePhase
	op := endsWith("", func(context.Context, client.Reader) ([]string, error) { return nil, nil })
	op.BeforeRun = func() { phases = nil }
	op.Always = map[string]Check{"phases": func(ctx context.Context, truth client.Reader) error {
		var namespace corev1.Namespace
		err := truth.Get(ctx, client.ObjectKey{Name: "shop"}, &namespace)
		if phases = append(phases, namespace.Status.Phase); len(namespace.Finalizers) > 0 {
			return fmt.Errorf("it shows the finalizers %v", namespace.Finalizers)
		}
		return client.IgnoreNotFound(err)
	}}
	breaks(t, play(t, "duration: 30s\nobjects: [{apiVersion: v1, kind: Namespace, metadata: {name: shop}}]\nsteps: [{at: 29s, delete: namespace/shop}]", op))
	tells(t, fmt.Sprint(phases), `^\[Terminating +\]$`)
}

func TestAnIndexedJobsPodsKnowTheirIndex(t *testing.T) {
	op := endsWith("work-0 0 JOB_COMPLETION_INDEX; work-1 1 JOB_COMPLETION_INDEX", func(ctx context.Context, truth client.Reader) (lines []string, err error) {
		var pods corev1.PodList
		err = truth.List(ctx, &pods)
		for _, pod := range pods.Items {
			lines = append(lines, pod.Spec.Hostname+" "+pod.Annotations["batch.kubernetes.io/job-completion-index"]+" "+pod.Spec.Containers[0].Env[0].Name)
		}
		return lines, err
	})
	breaks(t, play(t, `steps:
  - at: 1s
    create: {apiVersion: batch/v1, kind: Job, metadata: {name: work}, spec: {
      completions: 2, completionMode: Indexed, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}
`, op))
}
