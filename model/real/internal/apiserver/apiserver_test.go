package apiserver

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/yaml"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/apiserver/rest/resttest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

var tester = api.Author{Name: "test"}

type fixture struct {
	*rest.Server
	t     testing.TB
	store *api.Store
}

func newFixture(t testing.TB) fixture {
	k := sim.New(sim.Seed(1), nil)
	store := api.NewStore(k, true)
	return fixture{New(k, store, "1.37"), t, store}
}

func (f fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) equal(what string, got, want any) {
	f.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		f.t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (f fixture) clients() *kubernetes.Clientset {
	config := resttest.NewTransport(f.Server, f.store).Config()
	config.ContentType = runtime.ContentTypeProtobuf
	return kubernetes.NewForConfigOrDie(config)
}

func (f fixture) declare(manifest string) spec.Object {
	f.t.Helper()
	data, err := yaml.YAMLToJSON([]byte(manifest))
	f.ok(err)
	declared, err := spec.FromManifest(data)
	f.ok(err)
	return declared
}

func (f fixture) stored(ref spec.Ref) api.Object {
	return f.store.Get(f.store.Key(f.Catalog().Scope(ref)))
}

// apply returns the object as it is then served.
func (f fixture) apply(manifest string) rest.Object {
	f.t.Helper()
	declared := f.declare(manifest)
	f.ok(f.Apply(tester, declared))
	return f.Typed(f.stored(declared.Ref()))
}

// set is a scenario's step.
func (f fixture) set(ref spec.Ref, changes ...spec.Change) (rest.Object, error) {
	clone := f.stored(ref).Clone()
	api.Set(clone, changes)
	_, err := f.store.Update(tester, clone)
	return f.Typed(f.stored(ref)), err
}

const (
	containers = `containers: [{name: web, image: "web:1", resources: {requests: {cpu: 100m}}}]`
	podWith    = `{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {` + containers + `, `
)

func TestEveryStrategyFitsItsKind(t *testing.T) {
	f := newFixture(t)
	for kind, strategies := range registry() {
		served, ok := f.Catalog().Kind(rest.KindOf(kind))
		if !ok {
			t.Fatalf("%s is not served", kind)
		}
		f.equal(kind.String()+" has a namespace", served.Namespaced, strategies.main.NamespaceScoped())
		// An object with only a name is stored, or refused for what it lacks.
		manifest := resttest.Encode(map[string]any{"apiVersion": served.GVK.GroupVersion().String(), "kind": kind.Kind, "metadata": map[string]string{"name": "a"}})
		err := f.clients().RESTClient().Post().AbsPath(pathOf(served)).SetHeader("Content-Type", runtime.ContentTypeJSON).Body(manifest).Do(t.Context()).Error()
		if err != nil && !strings.Contains(err.Error(), `"a" is invalid`) {
			t.Errorf("%s: %v", kind, err)
		}
	}
	lists, err := f.clients().Discovery().ServerPreferredResources()
	f.ok(err)
	f.equal("discovery has groups", len(lists) > 10, true)
}

func pathOf(kind rest.Kind) string {
	path := "/apis/" + kind.GVK.GroupVersion().String()
	if kind.GVK.Group == "" {
		path = "/api/v1"
	}
	if kind.Namespaced {
		path += "/namespaces/default"
	}
	return path + "/" + string(kind.Resource)
}

func TestAdmissionAddsWhatControllersRelyOn(t *testing.T) {
	f := newFixture(t)
	pod := f.apply(podWith + `priorityClassName: system-node-critical}}`).(*corev1.Pod)
	f.equal("priority", *pod.Spec.Priority, int32(2_000_001_000))
	f.equal("tolerations", []any{len(pod.Spec.Tolerations), *pod.Spec.Tolerations[0].TolerationSeconds}, []any{2, int64(300)})

	f = newFixture(t)
	f.apply(`{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: usual}, value: 7, globalDefault: true}`)
	f.equal("default priority", *f.apply(podWith + `}}`).(*corev1.Pod).Spec.Priority, int32(7))

	pod = newFixture(t).apply(podWith + `volumes: [{name: t, projected: {sources: [{serviceAccountToken: {path: t}}]}}]}}`).(*corev1.Pod)
	f.equal("account of a pod with a token", pod.Spec.ServiceAccountName, "default")

	node, err := f.store.Create(tester, f.store.Build(spec.Node{Name: "n", MaxPods: 10}))
	f.ok(err)
	f.equal("taints", f.Typed(node).(*corev1.Node).Spec.Taints, []corev1.Taint{{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoSchedule}})
}

func TestAJobSelectsByItsOwnUID(t *testing.T) {
	f := newFixture(t)
	const manifest = `{apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {template: {spec: {restartPolicy: Never, ` + containers + `}}}}`
	job := f.apply(manifest).(*batchv1.Job)
	f.equal("selector", job.Spec.Selector.MatchLabels, map[string]string{batchv1.ControllerUidLabel: string(job.UID)})
	f.equal("version after the same manifest", f.apply(manifest).GetResourceVersion(), job.ResourceVersion)
}

func TestAServiceGetsItsAddresses(t *testing.T) {
	f := newFixture(t)
	const manifest = `{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {type: LoadBalancer, externalTrafficPolicy: Local, selector: {a: b}, ports: [{port: 80}]}}`
	s := f.apply(manifest).(*corev1.Service).Spec
	f.equal("addresses", []any{s.ClusterIPs, s.IPFamilies, s.HealthCheckNodePort != 0}, []any{[]string{"10.96.0.2"}, []corev1.IPFamily{corev1.IPv4Protocol}, true})
	after, err := f.set(spec.Ref{Kind: spec.KindService, Name: "s"}, spec.SetType(spec.ClusterIP))
	f.ok(err)
	s = after.(*corev1.Service).Spec
	f.equal("as a ClusterIP", []any{s.ClusterIP, s.Ports[0].NodePort, s.HealthCheckNodePort}, []any{"10.96.0.2", int32(0), int32(0)})
}

func TestARefusalHasUpstreamsMessage(t *testing.T) {
	for manifest, want := range map[string]string{
		podWith + `priorityClassName: absent}}`:                                               "no PriorityClass with name absent was found",
		podWith + `dnsPolicy: Sideways}}`:                                                     `spec.dnsPolicy: Unsupported value: "Sideways"`,
		`{apiVersion: batch/v1, kind: CronJob, metadata: {name: c}, spec: {schedule: never}}`: "spec.schedule: Invalid value",
	} {
		f := newFixture(t)
		err := f.Apply(tester, f.declare(manifest))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want an error with %q", manifest, err, want)
		}
	}
}

func TestDeclaredObjectsAreValid(t *testing.T) {
	web := labels.Set{"app": "web"}
	template := spec.Template{Labels: web, Image: "v1", Requests: spec.Resources{MilliCPU: 250}, HostPorts: []int32{80}, Grace: 5 * time.Second, Config: "x"}
	workload := spec.Workload{Namespace: "default", Name: "web", Replicas: 3, Selector: web.AsSelector(), Template: template}
	for _, declared := range []spec.Object{
		spec.Node{Name: "web", MaxPods: 10},
		spec.Pod{Namespace: "default", Name: "web", Node: "node-1", Template: template},
		spec.ReplicaSet{Workload: workload, Kind: spec.KindReplicaSet},
		spec.ReplicaSet{Workload: workload, Kind: spec.KindReplicationController},
		spec.Deployment{Workload: workload, Strategy: spec.RollingUpdate, MaxSurge: intstr.FromInt32(1)},
		spec.Service{Namespace: "default", Name: "web", Port: 80, Type: spec.LoadBalancer},
	} {
		for _, seeded := range []bool{true, false} {
			f := newFixture(t)
			object := f.store.Build(declared)
			if seeded {
				f.store.Seed(object)
			} else {
				_, err := f.store.Create(tester, object)
				f.ok(err)
			}
			f.ok(f.Patch(tester, declared.Ref(), []byte(`{"metadata":{"labels":{"more":"x"}}}`)))
			f.equal(declared.Ref().String()+"'s generation", f.stored(declared.Ref()).Metadata().Generation, int64(1))
		}
	}
}

func TestADeploymentOfAnOldVersionGoesThroughItsRevisions(t *testing.T) {
	f := newFixture(t)
	declared := f.declare(`{apiVersion: extensions/v1beta1, kind: Deployment, metadata: {name: web},
  spec: {template: {metadata: {labels: {app: web}}, spec: {` + containers + `}}}}`).(spec.Deployment)
	past := declared
	past.Template.Image, past.Template.Config = "web:0", "other"
	for _, stage := range []spec.Deployment{past, declared} {
		f.ok(f.Apply(tester, stage))
		f.equal("template", api.As[*api.Deployment](f.stored(stage.Ref())).Spec.Template.Template, stage.Template)
	}
	d := f.Typed(f.stored(declared.Ref())).(*appsv1.Deployment)
	f.equal("served", []any{d.Generation, d.Spec.Strategy.RollingUpdate.MaxSurge.IntVal}, []any{int64(2), int32(1)})

	_, err := f.set(declared.Ref(), spec.SetLabels{"app": "other"})
	f.equal("an edit that no update could make is refused", err != nil && strings.Contains(err.Error(), "does not match"), true)
}

func TestAPodIsResized(t *testing.T) {
	f := newFixture(t)
	f.apply(podWith + `}}`)
	pod, err := f.clients().CoreV1().Pods("default").Patch(t.Context(), "p", types.StrategicMergePatchType,
		[]byte(`{"spec":{"containers":[{"name":"web","resources":{"requests":{"cpu":"300m"}}}]}}`), metav1.PatchOptions{}, "resize")
	f.ok(err)
	stored := api.As[*api.Pod](f.stored(spec.Ref{Kind: spec.KindPod, Name: "p"}))
	f.equal("after", []any{pod.Generation, stored.Template.Requests.MilliCPU}, []any{int64(2), int64(300)})
}

// Each covers the client's work too.
func BenchmarkRequests(b *testing.B) {
	b.Run("start", func(b *testing.B) {
		for b.Loop() {
			newFixture(b)
		}
	})
	b.Run("renew a lease", func(b *testing.B) {
		f := newFixture(b)
		lease := f.apply(`{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1}}`).(*coordinationv1.Lease).DeepCopy()
		leases, at := f.clients().CoordinationV1().Leases("default"), time.Unix(0, 0)
		for b.Loop() {
			at = at.Add(time.Second)
			lease.Spec.RenewTime = &metav1.MicroTime{Time: at}
			var err error
			lease, err = leases.Update(b.Context(), lease, metav1.UpdateOptions{})
			f.ok(err)
		}
	})
	b.Run("a pod's life of five writes", func(b *testing.B) {
		f := newFixture(b)
		pods, ctx := f.clients().CoreV1().Pods("default"), b.Context()
		manifest := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "p"}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "web", Image: "web:1"}}}}
		for b.Loop() {
			_, err := pods.Create(ctx, manifest, metav1.CreateOptions{})
			f.ok(err)
			f.ok(pods.Bind(ctx, &corev1.Binding{ObjectMeta: manifest.ObjectMeta, Target: corev1.ObjectReference{Name: "n1"}}, metav1.CreateOptions{}))
			for _, ready := range []string{"False", "True"} {
				patch := `{"status":{"phase":"Running","conditions":[{"type":"Ready","status":"` + ready + `"}]}}`
				_, err = pods.Patch(ctx, "p", types.StrategicMergePatchType, []byte(patch), metav1.PatchOptions{}, "status")
				f.ok(err)
			}
			f.ok(pods.Delete(ctx, "p", *metav1.NewDeleteOptions(0)))
		}
	})
}
