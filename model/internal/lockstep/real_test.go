//go:build conformance

package lockstep

import (
	"strconv"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"example.com/simrun/model/internal/realcp"
	"example.com/simrun/scenarios/spec"
)

const (
	// calm is how long nothing must change, once every status is true, for the
	// controllers to count as quiet.
	calm = 400 * time.Millisecond
	// longCalm comes before each action. It also keeps two ReplicaSets from being
	// created in the same second, which would leave their order to their names.
	longCalm = 1100 * time.Millisecond
	patience = 2 * time.Minute

	revisionAnnotation = "deployment.kubernetes.io/revision"
)

var workloadControllers = realcp.ManagerOptions{Controllers: []string{"deployment-controller", "replicaset-controller"}, QPS: 1000}

// genuine is the controlPlane of one namespace on a real API server.
type genuine struct {
	t         testing.TB
	client    kubernetes.Interface
	namespace string
	ledger    *ledger

	deploymentEvents, setEvents, podEvents <-chan watch.Event
	deployment                             *appsv1.Deployment
	sets                                   map[string]*appsv1.ReplicaSet
	// generation is that of the latest apply.
	generation int64
}

func connect(cp *realcp.ControlPlane) kubernetes.Interface {
	config := rest.CopyConfig(cp.Config)
	config.ContentType, config.WarningHandler = runtime.ContentTypeProtobuf, rest.NoWarnings{}
	return kubernetes.NewForConfigOrDie(config)
}

func newGenuine(t testing.TB, client kubernetes.Interface) *genuine {
	g := &genuine{t: t, client: client, ledger: newLedger(), sets: map[string]*appsv1.ReplicaSet{}}
	namespace, err := client.CoreV1().Namespaces().Create(t.Context(),
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "rollout-"}}, metav1.CreateOptions{})
	g.check(err)
	g.namespace = namespace.Name
	events := func(w watch.Interface, err error) <-chan watch.Event {
		g.check(err)
		t.Cleanup(w.Stop)
		return w.ResultChan()
	}
	fromCache := metav1.ListOptions{ResourceVersion: "0"}
	g.deploymentEvents = events(client.AppsV1().Deployments(g.namespace).Watch(t.Context(), fromCache))
	g.setEvents = events(client.AppsV1().ReplicaSets(g.namespace).Watch(t.Context(), fromCache))
	g.podEvents = events(client.CoreV1().Pods(g.namespace).Watch(t.Context(), fromCache))
	return g
}

func (g *genuine) check(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

// podTemplate names a node, so that deletion is graceful with no scheduler.
func podTemplate(image string) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: podLabels},
		Spec:       corev1.PodSpec{NodeName: nodeName, Containers: []corev1.Container{{Name: "main", Image: image}}},
	}
}

func (d deployment) manifest() *appsv1.Deployment {
	strategy := appsv1.DeploymentStrategy{Type: appsv1.DeploymentStrategyType(d.Strategy)}
	if d.Strategy == spec.RollingUpdate {
		strategy.RollingUpdate = &appsv1.RollingUpdateDeployment{MaxSurge: &d.MaxSurge, MaxUnavailable: &d.MaxUnavailable}
	}
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: deploymentName}, Spec: appsv1.DeploymentSpec{
		Replicas: new(int32(d.Replicas)), Selector: &metav1.LabelSelector{MatchLabels: podLabels}, Template: podTemplate(d.Image),
		Strategy: strategy, MinReadySeconds: int32(d.MinReadySeconds), RevisionHistoryLimit: new(int32(d.HistoryLimit)), Paused: d.Paused,
	}}
}

// send writes the Deployment, and waits for nothing.
func (g *genuine) send(d deployment) {
	deployments, object := g.client.AppsV1().Deployments(g.namespace), d.manifest()
	var err error
	if g.generation == 0 {
		object, err = deployments.Create(g.t.Context(), object, metav1.CreateOptions{})
	} else {
		object.Annotations = g.deployment.Annotations
		object, err = deployments.Update(g.t.Context(), object, metav1.UpdateOptions{})
	}
	g.check(err)
	g.generation = object.Generation
}

func (g *genuine) reportReady(pod string) error {
	status := `{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": "` +
		time.Now().UTC().Format(time.RFC3339) + `"}]}}`
	_, err := g.client.CoreV1().Pods(g.namespace).Patch(g.t.Context(), pod, types.MergePatchType, []byte(status), metav1.PatchOptions{}, "status")
	return err
}

func (g *genuine) forceDelete(pod string) error {
	return g.client.CoreV1().Pods(g.namespace).Delete(g.t.Context(), pod, *metav1.NewDeleteOptions(0))
}

func (g *genuine) apply(d deployment) {
	g.send(d)
	g.await(calm, g.quiet)
}

func (g *genuine) makeReady(pod string) {
	g.check(g.reportReady(pod))
	g.await(0, func() bool { return g.ledger.pods[pod].ready })
	g.await(calm, g.quiet)
}

func (g *genuine) remove(pods []string) {
	for _, name := range pods {
		g.check(g.forceDelete(name))
		g.await(0, func() bool { return g.ledger.pods[name] == pod{} })
	}
	g.await(calm, g.quiet)
}

func (g *genuine) rest() { g.await(longCalm, g.quiet) }

// await takes in events until done has held, with no event, for the given time.
func (g *genuine) await(calm time.Duration, done func() bool) {
	g.t.Helper()
	for deadline := time.After(patience); ; {
		var calmed <-chan time.Time
		if done() {
			calmed = time.After(calm)
		}
		select {
		case e := <-g.deploymentEvents:
			g.take(e)
		case e := <-g.setEvents:
			g.take(e)
		case e := <-g.podEvents:
			g.take(e)
		case <-calmed:
			return
		case <-deadline:
			g.t.Fatalf("gave up waiting, with %+v and %v", *g.ledger, g.deployment)
		}
	}
}

func (g *genuine) take(e watch.Event) {
	gone := e.Type == watch.Deleted
	switch o := e.Object.(type) {
	case *appsv1.Deployment:
		g.deployment = o
	case *appsv1.ReplicaSet:
		revision, _ := strconv.Atoi(o.Annotations[revisionAnnotation]) // 0 if no Deployment owns it
		image := o.Spec.Template.Spec.Containers[0].Image
		g.sets[o.Name] = o
		g.ledger.setChanged(o.Name, replicaSet{revision, image, int(*o.Spec.Replicas), int(o.Status.ReadyReplicas)}, gone)
	case *corev1.Pod:
		g.ledger.podChanged(o.Name, pod{o.Spec.Containers[0].Image, o.Status.Phase == corev1.PodRunning, o.DeletionTimestamp != nil}, gone)
	default:
		g.t.Fatalf("a watch ended: %v", e.Object)
	}
}

// quiet reports whether every generation is observed and every status is true.
// A sync writes the Deployment's status last, so one has then run on this state.
func (g *genuine) quiet() bool {
	d := g.deployment
	if d == nil || d.Status.ObservedGeneration < g.generation {
		return false
	}
	var replicas, ready int32
	for name := range g.ledger.sets {
		rs := g.sets[name]
		if !g.settled(rs) {
			return false
		}
		replicas, ready = replicas+rs.Status.Replicas, ready+rs.Status.ReadyReplicas
	}
	// No status shows that a Recreate has yet to see the last old pod go.
	recreating := d.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType && !d.Spec.Paused &&
		*d.Spec.Replicas > 0 && len(g.ledger.pods) == 0
	return !recreating && d.Status.Replicas == replicas && d.Status.ReadyReplicas == ready && d.Status.AvailableReplicas == ready
}

func (g *genuine) settled(rs *appsv1.ReplicaSet) bool {
	image := rs.Spec.Template.Spec.Containers[0].Image
	active := int32(len(g.ledger.podsThat(func(p pod) bool { return p.image == image && !p.terminating })))
	ready := int32(len(g.ledger.podsThat(func(p pod) bool { return p.image == image && p.serves() })))
	return rs.Status.ObservedGeneration == rs.Generation && *rs.Spec.Replicas == active &&
		rs.Status.Replicas == active && rs.Status.ReadyReplicas == ready && rs.Status.AvailableReplicas == ready
}
