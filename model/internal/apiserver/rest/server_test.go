package rest_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/apiserver/rest/resttest"

	"github.com/google/go-cmp/cmp"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

const (
	widgets    = "/apis/test.example.com/v1/namespaces/default/widgets"
	widgetJSON = `{"apiVersion":"test.example.com/v1","kind":"Widget","metadata":{"name":"w"}}`
)

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "default", Name: name} }

func widget() *unstructured.Unstructured {
	w := resttest.Parse([]byte(widgetJSON))
	w.SetNamespace("default")
	return w
}

func (f *fixture) request(method, target, mediaType, body string) *rest.Request {
	in := httptest.NewRequest(method, target, nil)
	in.Header.Set("Content-Type", mediaType)
	return f.Catalog().Parse(in, []byte(body))
}

func (f *fixture) stored(kind spec.Kind, name string) api.Object {
	return f.store.Get(f.store.Key(f.Catalog().Scope(spec.Ref{Kind: kind, Name: name})))
}

func TestOnlyARealChangeMakesAVersion(t *testing.T) {
	f := newFixture(t)
	c, w := f.client(t), widget()
	ok(t, c.Create(t.Context(), w))
	equal(t, "defaulted colour", lookUp(w, "spec.colour"), "red")
	stale := w.DeepCopy()

	w.Object["unknown"] = "pruned"
	ok(t, c.Update(t.Context(), w))
	equal(t, "version after an idle update", w.GetResourceVersion(), stale.GetResourceVersion())

	w.Object["status"] = map[string]any{"phase": "Ready"}
	ok(t, c.Status().Update(t.Context(), w))
	equal(t, "generation after a status update", w.GetGeneration(), 1)
	if err := c.Update(t.Context(), stale); !apierrors.IsConflict(err) {
		t.Errorf("a stale update gave %v, want a conflict", err)
	}

	ok(t, c.Patch(t.Context(), w, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"size":2},"status":null}`))))
	equal(t, "generation after a spec patch", w.GetGeneration(), 2)
	equal(t, "phase", lookUp(w, "status.phase"), "Ready")
	equal(t, "changes", len(f.Changes), 3)
}

func TestAFinalizerHoldsUpDeletion(t *testing.T) {
	f := newFixture(t)
	c, m := f.client(t), &corev1.ConfigMap{ObjectMeta: named("m")}
	m.Finalizers = []string{"example.com/hold"}
	ok(t, c.Create(t.Context(), m))
	if err := c.Delete(t.Context(), m, client.Preconditions{UID: new(types.UID("namesake"))}); !apierrors.IsConflict(err) {
		t.Errorf("deleting another UID gave %v, want a conflict", err)
	}
	ok(t, c.Delete(t.Context(), m, client.DryRunAll))
	equal(t, "deleting after a dry run", f.stored("configmap", "m").Metadata().Deleting(), false)

	ok(t, c.Delete(t.Context(), m, client.PropagationPolicy(metav1.DeletePropagationForeground)))
	ok(t, c.Get(t.Context(), client.ObjectKeyFromObject(m), m))
	equal(t, "finalizers", m.Finalizers, []string{"example.com/hold", "foregroundDeletion"})
	equal(t, "deletion time", m.DeletionTimestamp.UTC(), time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC))

	m.Finalizers = nil
	ok(t, c.Update(t.Context(), m))
	if err := c.Get(t.Context(), client.ObjectKeyFromObject(m), m); !apierrors.IsNotFound(err) {
		t.Errorf("got %v after the last finalizer went, want not found", err)
	}
}

// The creator's fields are worked out only when the apply arrives.
func TestTheFirstApplyKnowsEarlierWriters(t *testing.T) {
	c, m := newFixture(t).client(t), &corev1.ConfigMap{ObjectMeta: named("m"), Data: map[string]string{"a": "1"}}
	ok(t, c.Create(t.Context(), m, client.FieldOwner("creator")))
	m.Data["b"] = "1"
	ok(t, c.Update(t.Context(), m, client.FieldOwner("editor")))
	apply := func(data map[string]string, options ...client.ApplyOption) error {
		return c.Apply(t.Context(), applycorev1.ConfigMap("m", "default").WithData(data), append(options, client.FieldOwner("applier"))...)
	}
	if err := apply(map[string]string{"b": "2"}); !apierrors.IsConflict(err) || !strings.Contains(err.Error(), `"editor"`) {
		t.Errorf("got %v, want a conflict with the editor", err)
	}
	ok(t, apply(map[string]string{"b": "2"}, client.ForceOwnership))
	ok(t, apply(map[string]string{"c": "3"}))
	m = &corev1.ConfigMap{}
	ok(t, c.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: "m"}, m))
	equal(t, "data", m.Data, map[string]string{"a": "1", "c": "3"})
	for i, manager := range []string{"applier", "creator"} {
		equal(t, "manager", m.ManagedFields[i].Manager, manager)
		equal(t, "year, which is not the wall clock's", m.ManagedFields[i].Time.UTC().Year(), 2000)
	}
}

// client-go's reflector syncs only on the bookmark that ends the initial events.
func TestAnInformerSeesObjectsEnterAndLeaveItsSelector(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		clients := kubernetes.NewForConfigOrDie(f.Config())
		maps := clients.CoreV1().ConfigMaps("default")
		label := func(name, tier string) {
			_, err := maps.Apply(t.Context(), applycorev1.ConfigMap(name, "default").WithLabels(map[string]string{"tier": tier}), metav1.ApplyOptions{FieldManager: "test"})
			ok(t, err)
			synctest.Wait()
		}
		label("early", "front")
		label("late", "back")

		var heard []string
		hear := func(verb string, o any) { heard = append(heard, verb+" "+o.(*corev1.ConfigMap).Name) }
		factory := informers.NewSharedInformerFactoryWithOptions(clients, 0, informers.WithTweakListOptions(func(o *metav1.ListOptions) { o.LabelSelector = "tier=front" }))
		informer := factory.Core().V1().ConfigMaps().Informer()
		_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
			AddFunc: func(o any) { hear("add", o) }, UpdateFunc: func(_, o any) { hear("update", o) }, DeleteFunc: func(o any) { hear("delete", o) },
		})
		ok(t, err)
		factory.Start(t.Context().Done())
		t.Cleanup(factory.Shutdown)
		time.Sleep(time.Second)
		equal(t, "synced", informer.HasSynced(), true)

		label("late", "front")
		label("early", "back")
		label("early", "side")
		equal(t, "events", heard, []string{"add early", "add late", "delete early"})
	})
}

func TestListsAreInOrderOfNamespaceAndName(t *testing.T) {
	c := newFixture(t).client(t)
	for _, path := range []string{"b/x", "a/y", "a/x"} {
		namespace, name, _ := strings.Cut(path, "/")
		ok(t, c.Create(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}))
	}
	list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "SecretList"}}
	ok(t, c.List(t.Context(), list, client.Limit(1)))
	var paths []string
	for _, item := range list.Items {
		paths = append(paths, client.ObjectKeyFromObject(&item).String())
	}
	equal(t, "items", paths, []string{"a/x", "a/y", "b/x"})
	equal(t, "continue token", list.Continue, "")
}

func TestScaleAndEviction(t *testing.T) {
	f := newFixture(t)
	c, d := f.client(t), webDeployment()
	ok(t, c.Create(t.Context(), d))
	ok(t, c.SubResource("scale").Update(t.Context(), d, client.WithSubResourceBody(&autoscalingv1.Scale{Spec: autoscalingv1.ScaleSpec{Replicas: 7}})))
	equal(t, "replicas", f.deployment().Spec.Replicas, 7)

	pod := &corev1.Pod{ObjectMeta: named("p"), Spec: d.Spec.Template.Spec}
	pod.Spec.NodeName = "node-1"
	ok(t, c.Create(t.Context(), pod))
	ok(t, c.SubResource("eviction").Create(t.Context(), pod, &policyv1.Eviction{DeleteOptions: &metav1.DeleteOptions{GracePeriodSeconds: new(int64(5))}}))
	equal(t, "deletion", f.stored(spec.KindPod, "p").Metadata().Deletion, &api.Deletion{Grace: 5 * time.Second})
}

func TestDiscoveryAndEventsNeverReachTheStore(t *testing.T) {
	f := newFixture(t)
	clients := kubernetes.NewForConfigOrDie(f.Config())
	version, err := clients.Discovery().ServerVersion()
	ok(t, err)
	equal(t, "minor version", version.Minor, "34")
	lists, err := clients.Discovery().ServerPreferredResources()
	ok(t, err)
	equal(t, "foci are served", slices.ContainsFunc(lists, func(l *metav1.APIResourceList) bool {
		return slices.ContainsFunc(l.APIResources, func(r metav1.APIResource) bool { return r.Name == "foci" && !r.Namespaced })
	}), true)

	events := clients.CoreV1().Events("default")
	event, err := events.Create(t.Context(), &corev1.Event{ObjectMeta: named("e"), Reason: "Tested"}, metav1.CreateOptions{})
	ok(t, err)
	equal(t, "reason", event.Reason, "Tested")
	_, err = events.Patch(t.Context(), "e", types.StrategicMergePatchType, []byte(`{"count":2}`), metav1.PatchOptions{})
	ok(t, err)
	equal(t, "kinds in the store", len(f.store.Topics()), 0)
}

func TestBadRequests(t *testing.T) {
	const json = "application/json"
	for name, c := range map[string]struct {
		method, target, mediaType, body string
		want                            int
	}{
		"unknown resource":      {"GET", "/apis/test.example.com/v1/gizmos", "", "", 404},
		"unknown subresource":   {"GET", widgets + "/w/log", "", "", 404},
		"namespace of a node":   {"GET", "/api/v1/namespaces/default/nodes", "", "", 404},
		"create with a name":    {"POST", widgets + "/w", json, widgetJSON, 405},
		"broken JSON":           {"POST", widgets, json, "{", 400},
		"another kind":          {"POST", widgets, json, strings.Replace(widgetJSON, "Widget", "Gadget", 1), 400},
		"too large":             {"POST", widgets, json, strings.Repeat(" ", rest.MaxBody+1), 413},
		"strategic patch":       {"PATCH", widgets + "/w", string(types.StrategicMergePatchType), "{}", 415},
		"apply with no manager": {"PATCH", widgets + "/w", string(types.ApplyYAMLPatchType), widgetJSON, 422},
		"bad label selector":    {"GET", widgets + "?labelSelector=%3D%3D", "", "", 400},
		"unselectable field":    {"GET", widgets + "?fieldSelector=spec.size%3D1", "", "", 400},
		"continue token":        {"GET", widgets + "?continue=x", "", "", 400},
		"broken CEL rule":       {"POST", widgets, json, strings.Replace(widgetJSON, "}}", `},"spec":{"colour":"blue","size":9}}`, 1), 422},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			response := f.Serve(tester, f.request(c.method, c.target, c.mediaType, c.body))
			equal(t, "code", response.Code, c.want)
			equal(t, "kind", resttest.Parse(response.Body).GetKind(), "Status")
			equal(t, "changed", response.Changed, false)
		})
	}
}

func TestFaultsBecomeStatuses(t *testing.T) {
	equal(t, "outage", apierrors.IsServiceUnavailable(rest.Failure(api.ErrUnavailable).Err), true)
	equal(t, "injected", apierrors.IsInternalError(rest.Failure(api.ErrInjected).Err), true)
	equal(t, "other", rest.Failure(errors.New("odd")).Code, http.StatusInternalServerError)
	equal(t, "expired watch", lookUp(resttest.Parse(new(rest.Request).ErrorEvent(api.ErrExpired)), "object.code"), any(int64(http.StatusGone)))
}

func BenchmarkServer(b *testing.B) {
	const deployments, merge = "/apis/apps/v1/namespaces/default/deployments", string(types.MergePatchType)
	deployment := string(resttest.Encode(webDeployment()))
	for _, c := range []struct {
		name     string
		requests [][4]string
	}{
		{"start", nil},
		{"create and patch a custom resource", [][4]string{{"POST", widgets, "", widgetJSON}, {"PATCH", widgets + "/w", merge, `{"spec":{"size":2}}`}}},
		{"create and patch a Deployment", [][4]string{{"POST", deployments, "", deployment}, {"PATCH", deployments + "/web", merge, `{"spec":{"replicas":5}}`}}},
		{"apply a Deployment", [][4]string{{"PATCH", deployments + "/web?fieldManager=m", string(types.ApplyYAMLPatchType), deployment}}},
	} {
		run := func(b *testing.B) {
			f := newFixture(b)
			for _, r := range c.requests {
				ok(b, f.Serve(tester, f.request(r[0], r[1], r[2], r[3])).Err)
			}
		}
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			run(b) // what a catalog does once
			for b.Loop() {
				run(b)
			}
		})
	}
}
