//go:build conformance

package lockstep

import (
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
	calm = 250 * time.Millisecond
	// longCalm comes before each action. It also keeps two ReplicaSets from being
	// created in the same second, which would leave their order to their names.
	longCalm = 1100 * time.Millisecond
	patience = 2 * time.Minute

	// canaryName is a paused Deployment that shows the controller to be awake.
	canaryName = "canary"

	revisionAnnotation = "deployment.kubernetes.io/revision"
)

var workloadControllers = realcp.ManagerOptions{Controllers: []string{"deployment-controller", "replicaset-controller"}, QPS: 1000}

// genuine is the controlPlane of one namespace on a real API server.
type genuine struct {
	t         testing.TB
	client    kubernetes.Interface
	namespace string
	ledger    *ledger
	// scheduled leaves pods for a scheduler to bind.
	scheduled bool

	watches                                []watch.Interface
	deploymentEvents, setEvents, podEvents <-chan watch.Event
	deployment                             *appsv1.Deployment
	sets                                   map[string]*appsv1.ReplicaSet
	// generation is that of the latest apply.
	generation int64
	// changes counts the events so far, the canary's aside.
	changes int
	// canarySent and canarySeen are the canary's generations.
	canarySent, canarySeen int64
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
	t.Cleanup(g.close)
	fromCache := metav1.ListOptions{ResourceVersion: "0"}
	g.deploymentEvents = g.events(client.AppsV1().Deployments(g.namespace).Watch(t.Context(), fromCache))
	g.setEvents = g.events(client.AppsV1().ReplicaSets(g.namespace).Watch(t.Context(), fromCache))
	g.podEvents = g.events(client.CoreV1().Pods(g.namespace).Watch(t.Context(), fromCache))
	return g
}

func (g *genuine) events(w watch.Interface, err error) <-chan watch.Event {
	g.check(err)
	g.watches = append(g.watches, w)
	return w.ResultChan()
}

// close ends the watches, which would hold up the API server's exit.
func (g *genuine) close() {
	for _, w := range g.watches {
		w.Stop()
	}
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
	object := d.manifest()
	if g.scheduled {
		object.Spec.Template.Spec.NodeName = ""
	}
	if g.deployment != nil {
		object.Annotations = g.deployment.Annotations
	}
	g.generation = g.write(object, g.generation == 0)
}

func (g *genuine) write(object *appsv1.Deployment, create bool) (generation int64) {
	deployments := g.client.AppsV1().Deployments(g.namespace)
	var err error
	if create {
		object, err = deployments.Create(g.t.Context(), object, metav1.CreateOptions{})
	} else {
		object, err = deployments.Update(g.t.Context(), object, metav1.UpdateOptions{})
	}
	g.check(err)
	return object.Generation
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
	g.settle(calm)
}

func (g *genuine) makeReady(pod string) {
	g.check(g.reportReady(pod))
	g.await(0, func() bool { return g.ledger.pods[pod].ready })
	g.settle(calm)
}

func (g *genuine) remove(pods []string) {
	for _, name := range pods {
		g.check(g.forceDelete(name))
		g.await(0, func() bool { return g.ledger.pods[name] == pod{} })
	}
	g.settle(calm)
}

func (g *genuine) rest() { g.settle(longCalm) }
