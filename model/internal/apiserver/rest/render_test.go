package rest_test

import (
	"strings"
	"testing"
	"time"

	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/apiserver/rest/resttest"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var webLabels = labels.Set{"app": "web"}

func webDeployment() *appsv1.Deployment {
	return &appsv1.Deployment{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"}, ObjectMeta: named("web"),
		Spec: appsv1.DeploymentSpec{
			Replicas: new(int32(2)), Selector: &metav1.LabelSelector{MatchLabels: webLabels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: webLabels}, Spec: corev1.PodSpec{
				Containers: []corev1.Container{{Name: "web", Image: "web:1", Env: []corev1.EnvVar{{Name: "MODE", Value: "a"}}}},
			}},
		},
	}
}

func (f *fixture) deployment() *api.Deployment {
	return api.As[*api.Deployment](f.stored(spec.KindDeployment, "web"))
}

// edit writes as the models do, through the compact fields.
func edit[T api.Object](t *testing.T, f *fixture, object T, change func(T)) {
	t.Helper()
	clone := object.Clone().(T)
	change(clone)
	_, err := f.store.Update(tester, clone)
	ok(t, err)
}

func read[T any](f *fixture, object api.Object) *T {
	return any(f.Typed(object).DeepCopyObject()).(*T)
}

// A needless new template would roll every pod.
func TestWritesKeepWhatTheyDoNotChange(t *testing.T) {
	f := newFixture(t)
	c, d := f.client(t), webDeployment()
	ok(t, c.Create(t.Context(), d))
	first := f.deployment().Spec
	equal(t, "image", first.Template.Image, "web:1")

	d.Labels = map[string]string{"team": "a"}
	ok(t, c.Update(t.Context(), d))
	equal(t, "same spec after a new label", f.deployment().Spec == first, true)
	equal(t, "labels", f.deployment().Labels, labels.Set{"team": "a"})

	d.Spec.Replicas = new(int32(3))
	ok(t, c.Update(t.Context(), d))
	equal(t, "same template after scaling", f.deployment().Spec.Template == first.Template, true)
	equal(t, "generation", d.Generation, 2)

	d.Spec.Template.Spec.Containers[0].Env[0].Value = "b"
	ok(t, c.Update(t.Context(), d))
	equal(t, "same revision after a new variable", f.deployment().Spec.Template.SameRevision(first.Template), false)
}

func TestAScenariosChangesShowThroughTheManifest(t *testing.T) {
	f := newFixture(t)
	c := f.client(t)
	ok(t, c.Create(t.Context(), webDeployment()))
	first := f.deployment().Spec.Template
	edit(t, f, f.deployment(), func(d *api.Deployment) {
		changed := first.Template
		changed.Image = "web:2"
		d.Spec = api.Copy(d.Spec)
		d.Spec.Replicas, d.Spec.Template = 5, api.NewTemplate(changed, first.Original)
	})
	d := read[appsv1.Deployment](f, f.deployment())
	container := &d.Spec.Template.Spec.Containers[0]
	equal(t, "spec", []any{*d.Spec.Replicas, container.Image, container.Env[0].Value, d.Generation}, []any{int32(5), "web:2", "a", int64(2)})

	container.Image = "web:1"
	ok(t, c.Update(t.Context(), d))
	equal(t, "back at the first revision", f.deployment().Spec.Template.SameRevision(first), true)
}

func TestAControllersPodHasItsOwnersTemplate(t *testing.T) {
	f := newFixture(t)
	c := f.client(t)
	ok(t, c.Create(t.Context(), webDeployment()))
	owner := f.deployment()
	made := &api.Pod{
		Meta:     api.Meta{Key: f.store.Key(spec.Ref{Kind: spec.KindPod, Namespace: "default", Name: "web-x"}), Labels: webLabels, Owners: owner.AsController()},
		Template: owner.Spec.Template, Node: "node-1",
		Status: api.PodStatus{Phase: api.Running, Conditions: api.Initialized | api.ContainersReady | api.Ready, Containers: []api.ContainerStatus{{Ready: true, Restarts: 2}}},
	}
	_, err := f.store.Create(tester, made)
	ok(t, err)
	pod := read[corev1.Pod](f, made)
	equal(t, "variable", pod.Spec.Containers[0].Env[0].Value, "a")
	equal(t, "owner", metav1.IsControlledBy(pod, read[appsv1.Deployment](f, owner)), true)
	equal(t, "status", rest.PodStatus(pod, spec.Resources{}), made.Status)

	pod.Labels["role"] = "leader"
	ok(t, c.Update(t.Context(), pod))
	labelled := api.As[*api.Pod](f.store.Get(made.Key))
	equal(t, "what the kubelet reads", []any{labelled.Template.Hash, labelled.Node, labelled.Status}, []any{made.Template.Hash, made.Node, made.Status})
	equal(t, "controller", labelled.Controller() == made.Controller(), true)

	edit(t, f, labelled, func(p *api.Pod) { p.Status.Conditions &^= api.Ready })
	equal(t, "ready after the kubelet's next report", rest.PodStatus(read[corev1.Pod](f, f.store.Get(made.Key)), spec.Resources{}).Conditions&api.Ready != 0, false)
}

// Objects from a scenario's own fields have no manifest, yet a client can write
// one back, and annotate it, without changing what the models see.
func TestDeclaredObjectsSurviveARoundTrip(t *testing.T) {
	template := spec.Template{Labels: webLabels, Image: "v1", Requests: spec.Resources{MilliCPU: 250}, HostPorts: []int32{80}, Grace: 5 * time.Second, Config: "x"}
	workload := spec.Workload{Namespace: "default", Name: "web", Replicas: 3, Selector: webLabels.AsSelector(), Template: template}
	for _, declared := range []spec.Object{
		spec.Node{Name: "web", Capacity: spec.Resources{MilliCPU: 2000}, MaxPods: 10},
		spec.Pod{Namespace: "default", Name: "web", Node: "node-1", Template: template},
		spec.ReplicaSet{Workload: workload, Kind: spec.KindReplicaSet},
		spec.ReplicaSet{Workload: workload, Kind: spec.KindReplicationController},
		spec.Deployment{Workload: workload, Strategy: spec.RollingUpdate, MaxSurge: intstr.FromInt32(1), RevisionHistoryLimit: 2},
		spec.Service{Namespace: "default", Name: "web", Port: 80, Type: spec.LoadBalancer},
	} {
		t.Run(string(declared.Ref().Kind), func(t *testing.T) {
			f := newFixture(t)
			c, object := f.client(t), f.store.Build(declared)
			f.store.Seed(object)
			doc := resttest.Parse(f.JSON(object))
			ok(t, c.Update(t.Context(), doc))
			equal(t, "changes after writing it back", len(f.Changes), 0)

			before := doc.DeepCopy()
			doc.SetAnnotations(map[string]string{"note": "x"})
			ok(t, c.Update(t.Context(), doc))
			equal(t, "spec and status", []any{doc.Object["spec"], doc.Object["status"]}, []any{before.Object["spec"], before.Object["status"]})
			equal(t, "changes after annotating it", len(f.Changes), 1)
		})
	}
}

func TestDeploymentConditionsFollowTheControllersWrites(t *testing.T) {
	f := newFixture(t)
	c := f.client(t)
	ok(t, c.Create(t.Context(), webDeployment()))
	report := func(replicas, updated, available int) {
		edit(t, f, f.deployment(), func(d *api.Deployment) {
			d.Status = api.DeploymentStatus{Updated: updated, Revision: 1, ReplicaStatus: api.ReplicaStatus{
				Replicas: replicas, Ready: available, Available: available, ObservedGeneration: d.Generation,
			}}
		})
	}
	expect := func(want string) {
		t.Helper()
		var reasons []string
		for _, condition := range read[appsv1.Deployment](f, f.deployment()).Status.Conditions {
			reasons = append(reasons, condition.Reason)
		}
		equal(t, "reasons", strings.Join(reasons, " "), want)
	}
	expect("")
	report(2, 2, 0)
	expect("MinimumReplicasUnavailable ReplicaSetUpdated")
	report(2, 2, 2)
	expect("MinimumReplicasAvailable NewReplicaSetAvailable")

	d := webDeployment()
	ok(t, c.Get(t.Context(), client.ObjectKeyFromObject(d), d))
	d.Spec.Replicas = new(int32(8))
	ok(t, c.Update(t.Context(), d))
	expect("MinimumReplicasAvailable NewReplicaSetAvailable") // The controller has not seen it yet.
	equal(t, "status that the controller reads", f.deployment().Status.Available, 2)
	report(8, 8, 2)
	expect("MinimumReplicasUnavailable NewReplicaSetAvailable")
	report(9, 1, 8)
	expect("MinimumReplicasAvailable ReplicaSetUpdated")
}
