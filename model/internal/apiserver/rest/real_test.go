package rest_test

import (
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest/resttest"
	"example.com/simrun/scenarios/spec"
)

var (
	creating = metav1.CreateOptions{}
	updating = metav1.UpdateOptions{}
)

// clients speak protobuf, as Kubernetes' components do.
func (f *fixture) clients() *kubernetes.Clientset {
	config := f.Config()
	config.ContentType = runtime.ContentTypeProtobuf
	return kubernetes.NewForConfigOrDie(config)
}

// got fails the test if a call did.
func got[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		ok(t, err)
		return value
	}
}

func (f *fixture) pod(name string) *api.Pod { return api.As[*api.Pod](f.stored(spec.KindPod, name)) }

func twoContainers(name string) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: named(name), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "web", Image: "web:1"}, {Name: "log", Image: "log:1"}}}}
	pod.Labels = webLabels
	return pod
}

func (f *fixture) bind(t testing.TB, name, node string) error {
	return f.clients().CoreV1().Pods("default").Bind(t.Context(), &corev1.Binding{ObjectMeta: named(name), Target: corev1.ObjectReference{Name: node}}, creating)
}

// runPod creates a pod, and does for it what a scheduler and a kubelet would.
func (f *fixture) runPod(t testing.TB, name string) *corev1.Pod {
	pods := f.clients().CoreV1().Pods("default")
	got(pods.Create(t.Context(), twoContainers(name), creating))(t)
	ok(t, f.bind(t, name, "node-1"))
	pod := got(pods.Get(t.Context(), name, metav1.GetOptions{}))(t)
	pod.Status.Phase, pod.Status.Message = corev1.PodRunning, "as written"
	pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue, Reason: "Written"})
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "log", Ready: true, RestartCount: 3}, {Name: "web", Ready: true}}
	return got(pods.UpdateStatus(t.Context(), pod, updating))(t)
}

func TestABoundAndReportedPodKeepsItsTemplate(t *testing.T) {
	f := newRealFixture(false)
	served := f.runPod(t, "p")
	first, pod := api.As[*api.Pod](f.Changes[0].New), f.pod("p")
	equal(t, "same template", pod.Template == first.Template, true)
	equal(t, "containers", pod.Template.Containers, []api.Container{{Name: "web", Image: "web:1"}, {Name: "log", Image: "log:1"}})
	equal(t, "what the truth reads", []any{pod.Node, pod.Generation, pod.Status.Ready(), pod.Status.Container(1).Restarts}, []any{"node-1", int64(1), true, int32(3)})
	equal(t, "created by the components' clock", served.CreationTimestamp.Time, realTime)
	equal(t, "a second binding conflicts", apierrors.IsConflict(f.bind(t, "p", "node-2")), true)
}

func TestAStepsEditKeepsWhatComponentsWrote(t *testing.T) {
	f := newRealFixture(false)
	want := f.runPod(t, "p")
	for i, change := range []spec.Change{spec.SetImage("web:2"), spec.SetConfig("x")} {
		before := f.pod("p")
		edit(t, f, before, func(p *api.Pod) { api.Set(p, []spec.Change{change}) })
		pod := read[corev1.Pod](f, f.pod("p"))
		equal(t, "status", pod.Status, want.Status)
		equal(t, "spec", []any{pod.Spec.NodeName, pod.Spec.Containers[0].Image, pod.Spec.Containers[1].Image, pod.Generation}, []any{"node-1", "web:2", "log:1", int64(2 + i)})
		equal(t, "same hash", f.pod("p").Template.Hash == before.Template.Hash, false)
		equal(t, "containers", len(f.pod("p").Template.Containers), 2)
	}
	before := f.pod("p")
	edit(t, f, before, func(p *api.Pod) { api.Set(p, []spec.Change{spec.SetLabels{"app": "other"}}) })
	equal(t, "relabelled", []any{read[corev1.Pod](f, f.pod("p")).Labels["app"], f.pod("p").Template.Hash}, []any{"other", before.Template.Hash})

	got(f.store.Delete(tester, before.Key, api.DeleteOptions{}))(t)
	equal(t, "deadline", read[corev1.Pod](f, f.pod("p")).DeletionTimestamp.Time, realTime.Add(30*time.Second))
}

func TestANodeKeepsItsKubeletsStatusAndLabels(t *testing.T) {
	f := newRealFixture(false)
	f.store.Seed(f.store.Build(spec.Node{Name: "n", MaxPods: 10, Labels: labels.Set{"disk": "ssd"}}))
	stored := func() *api.Node { return api.As[*api.Node](f.stored(spec.KindNode, "n")) }
	nodes := f.clients().CoreV1().Nodes()
	node := got(nodes.Get(t.Context(), "n", metav1.GetOptions{}))(t)
	equal(t, "conditions at first", len(node.Status.Conditions), 0)
	equal(t, "room for a large pod", node.Status.Allocatable.Memory().Cmp(resource.MustParse("1Ti")), 1)

	node.Labels[corev1.LabelHostname] = "n"
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionUnknown}}
	node = got(nodes.UpdateStatus(t.Context(), node, updating))(t)
	node.Spec.Taints = []corev1.Taint{{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoExecute}}
	node = got(nodes.Update(t.Context(), node, updating))(t)
	equal(t, "what the truth reads", []any{stored().Capacity, stored().MaxPods, stored().Unschedulable}, []any{spec.Resources{}, 10, false})

	edit(t, f, stored(), func(n *api.Node) { api.Set(n, []spec.Change{spec.SetLabels{"zone": "a"}, spec.SetUnschedulable(true)}) })
	after := read[corev1.Node](f, stored())
	equal(t, "labels", after.Labels, map[string]string{"zone": "a", corev1.LabelHostname: "n"})
	equal(t, "spec", after.Spec, corev1.NodeSpec{Unschedulable: true, Taints: node.Spec.Taints})
	equal(t, "status", after.Status, node.Status)
}

// The truth finds a Deployment's new ReplicaSet by its template.
func TestACopyOfADeclaredTemplateIsTheSameRevision(t *testing.T) {
	f := newRealFixture(false)
	template := spec.Template{Labels: webLabels, Image: "v1", Requests: spec.Resources{MilliCPU: 250}, Grace: 5 * time.Second, ReadyDelay: time.Second}
	declared := spec.Deployment{
		Workload: spec.Workload{Namespace: "default", Name: "web", Replicas: 3, Selector: webLabels.AsSelector(), Template: template},
		Strategy: spec.RollingUpdate, MaxSurge: intstr.FromInt32(1),
	}
	got(f.store.Create(tester, f.store.Build(declared)))(t)
	equal(t, "template", f.deployment().Spec.Template.Template, template)

	apps := f.clients().AppsV1()
	d := read[appsv1.Deployment](f, f.deployment())
	got(apps.ReplicaSets("default").Create(t.Context(), &appsv1.ReplicaSet{
		ObjectMeta: named("web-1"), Spec: appsv1.ReplicaSetSpec{Selector: d.Spec.Selector, Template: d.Spec.Template},
	}, creating))(t)
	rs := api.As[*api.ReplicaSet](f.stored(spec.KindReplicaSet, "web-1"))
	equal(t, "same revision", rs.Template.SameRevision(f.deployment().Spec.Template), true)

	d.Status = appsv1.DeploymentStatus{ObservedGeneration: 1, Replicas: 3, UnavailableReplicas: 1}
	got(apps.Deployments("default").UpdateStatus(t.Context(), d, updating))(t)
	edit(t, f, f.deployment(), func(d *api.Deployment) { api.Overwrite(d, f.store.Build(declared)) })
	equal(t, "generation after the same declaration", f.deployment().Generation, 1)
	edit(t, f, f.deployment(), func(d *api.Deployment) { api.Set(d, []spec.Change{spec.SetImage("v2")}) })
	after := read[appsv1.Deployment](f, f.deployment())
	equal(t, "after a new image", []any{after.Generation, after.Spec.Template.Spec.Containers[0].Image, after.Status}, []any{int64(2), "v2", d.Status})
}

func TestAMirrorPodKeepsItsAnnotations(t *testing.T) {
	f, pod := newRealFixture(false), twoContainers("p")
	pod.Spec.NodeName, pod.Annotations = "node-1", map[string]string{corev1.MirrorPodAnnotationKey: "5d41402abc4b2a76", "kubernetes.io/config.source": "file"}
	got(f.clients().CoreV1().Pods("default").Create(t.Context(), pod, creating))(t)
	edit(t, f, f.pod("p"), func(p *api.Pod) { api.Set(p, []spec.Change{spec.SetLabels{}}) })
	equal(t, "is a mirror", f.pod("p").Mirrors != 0, true)
	equal(t, "annotations", read[corev1.Pod](f, f.pod("p")).Annotations, pod.Annotations)
}

type placeOn string

func (node placeOn) Admit(_ api.Author, _, object api.Object) error {
	api.As[*api.Pod](object).Node = string(node)
	return nil
}

func TestTheStoresAdmissionCanPlaceAPod(t *testing.T) {
	f := newRealFixture(false)
	f.store.AddAdmission(placeOn("node-7"))
	equal(t, "node in the reply", got(f.clients().CoreV1().Pods("default").Create(t.Context(), twoContainers("p"), creating))(t).Spec.NodeName, "node-7")
}

func TestAForgottenRenderingComesBackTheSame(t *testing.T) {
	all := append(resttest.Evictions, resttest.BuiltIn...) //nolint:gocritic // It has no spare capacity.
	for seed := range all {
		f := newRealFixture(false)
		resttest.Replies(t, f.Config(), all, seed)
		render := func() (versions []string) {
			for _, change := range f.Changes {
				versions = append(versions, string(f.JSON(change.Object())))
			}
			return versions
		}
		first := render()
		f.Forget()
		equal(t, fmt.Sprint("seed ", seed), render(), first)
	}
}

func TestEvictionSpendsABudget(t *testing.T) {
	f := newRealFixture(false)
	f.runPod(t, "a")
	f.runPod(t, "b")
	budgets := f.clients().PolicyV1().PodDisruptionBudgets("default")
	budget := got(budgets.Create(t.Context(), &policyv1.PodDisruptionBudget{
		ObjectMeta: named("web"), Spec: policyv1.PodDisruptionBudgetSpec{Selector: &metav1.LabelSelector{MatchLabels: webLabels}},
	}, creating))(t)
	evict := func(name string) int {
		return f.Serve(tester, f.request("POST", "/api/v1/namespaces/default/pods/"+name+"/eviction", "", `{"metadata":{"name":"`+name+`"}}`)).Code
	}
	equal(t, "before the budget has a status", evict("a"), http.StatusTooManyRequests)
	budget.Status = policyv1.PodDisruptionBudgetStatus{ObservedGeneration: 1, DisruptionsAllowed: 1, CurrentHealthy: 2, DesiredHealthy: 1}
	got(budgets.UpdateStatus(t.Context(), budget, updating))(t)
	equal(t, "codes", []int{evict("a"), evict("b"), evict("a")}, []int{http.StatusCreated, http.StatusTooManyRequests, http.StatusCreated})

	conditions := read[corev1.Pod](f, f.pod("a")).Status.Conditions
	equal(t, "last condition", conditions[len(conditions)-1].Type, corev1.DisruptionTarget)
	equal(t, "deleting", []bool{f.pod("a").Deleting(), f.pod("b").Deleting()}, []bool{true, false})
	equal(t, "disrupted", got(budgets.Get(t.Context(), "web", metav1.GetOptions{}))(t).Status.DisruptedPods, map[string]metav1.Time{"a": {Time: realTime}})
}

// A controller waits for its informer to reach the version of its own last write.
func TestAnInformerReachesTheVersionOfEachWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newRealFixture(false)
		f.runPod(t, "early")
		factory := informers.NewSharedInformerFactoryWithOptions(f.clients(), 0, informers.WithTweakListOptions(func(o *metav1.ListOptions) {
			o.FieldSelector = "spec.nodeName=node-1,status.phase!=Succeeded"
		}))
		informer := factory.Core().V1().Pods().Informer()
		var heard []string
		got(informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
			AddFunc:    func(pod any) { heard = append(heard, "add "+pod.(*corev1.Pod).Name) },
			DeleteFunc: func(pod any) { heard = append(heard, "delete "+pod.(*corev1.Pod).Name) },
		}))(t)
		factory.Start(t.Context().Done())
		t.Cleanup(factory.Shutdown)
		synctest.Wait()

		pod := f.runPod(t, "late")
		synctest.Wait()
		equal(t, "version after a status write", informer.LastSyncResourceVersion(), pod.ResourceVersion)
		pod.Status.Phase = corev1.PodSucceeded
		pod = got(f.clients().CoreV1().Pods("default").UpdateStatus(t.Context(), pod, updating))(t)
		synctest.Wait()
		equal(t, "version after leaving the selection", informer.LastSyncResourceVersion(), pod.ResourceVersion)
		equal(t, "events", heard, []string{"add early", "add late", "delete late"})
	})
}

// replay answers a watch with a bookmark and an error.
type replay struct{ *fixture }

func (f replay) RoundTrip(in *http.Request) (*http.Response, error) {
	r := f.Catalog().Parse(in, nil)
	response := r.Stream()
	response.Body = append(r.Bookmark(42), r.ErrorEvent(api.ErrExpired)...)
	return response.HTTP(in), nil
}

func TestAClientReadsBookmarksAndErrors(t *testing.T) {
	for _, media := range []string{runtime.ContentTypeJSON, runtime.ContentTypeProtobuf} {
		f := newRealFixture(false)
		config := f.Config()
		config.Transport, config.ContentType = replay{f}, media
		w := got(kubernetes.NewForConfigOrDie(config).CoreV1().Pods("").Watch(t.Context(), metav1.ListOptions{AllowWatchBookmarks: true}))(t)
		first, second := <-w.ResultChan(), <-w.ResultChan()
		w.Stop()
		equal(t, media, []any{first.Type, first.Object.(*corev1.Pod).ResourceVersion, second.Type, apierrors.IsResourceExpired(apierrors.FromObject(second.Object))},
			[]any{watch.Bookmark, "42", watch.Error, true})
	}
}

func TestComponentsFindWhatTheyAskFor(t *testing.T) {
	f := newRealFixture(false)
	f.runPod(t, "p")
	clients := f.clients()
	equal(t, "release", got(clients.Discovery().ServerVersion())(t).GitVersion, "v1.37.0")
	equal(t, "pods", got(clients.CoreV1().Pods("").List(t.Context(), metav1.ListOptions{FieldSelector: "metadata.name=p"}))(t).Items[0].Status.Message, "as written")
	got(clients.ResourceV1beta2().ResourceSlices().List(t.Context(), metav1.ListOptions{FieldSelector: "spec.nodeName=n"}))(t)
	token := got(clients.CoreV1().ServiceAccounts("default").CreateToken(t.Context(), "default", &authenticationv1.TokenRequest{}, creating))(t)
	equal(t, "expiry of a token", token.Status.ExpirationTimestamp.Time, realTime.Add(time.Hour))
}
