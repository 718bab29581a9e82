//go:build conformance

package lockstep

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/watch"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/realcp"
	"example.com/simrun/model/internal/seeded"
	"example.com/simrun/scenarios/spec"
)

const (
	replicasRolled = 10
	readyAfter     = 500 * time.Millisecond
	// So many runs of each engine are timed beside each of a control plane.
	modelRuns, engineRuns = 2000, 5
	// rounds is how often the sides take turns. One real run varies by a third.
	rounds = 5

	rolloutScenario = `
duration: 20s
settings: {podStart: 0s, podReady: 500ms, podStop: 0s}
nodes: [{name: node}]
steps:
  - {at: 0s, create: deployment/web, replicas: 10}
  - {at: 2s, set: deployment/web, image: v2}
  - {when: {event: api.scaled-down}, restart: controller-manager}
`
)

// plane is a way to run the real control plane.
type plane uint8

const (
	// stock has a scheduler, as the model does, and a controller manager with its
	// default controllers and request rate.
	stock plane = iota
	// stripped is the least that can play the scenario: two controllers with no rate
	// limit to speak of, and pods that are bound from the start.
	stripped
)

// BenchmarkAgainstRealControlPlane times one scenario on both: start from cold,
// create ten replicas, roll them, kill and restart the controller manager at the
// first scale-down, and converge. The real engine plays it too, if it has been built.
func BenchmarkAgainstRealControlPlane(b *testing.B) {
	seeded.Pace(b)
	var onStock, onStripped, onModel, onEngine time.Duration
	engine, missing := model.RealEngine()
	for b.Loop() {
		for range rounds {
			onStock += timeRealPlane(b, stock) / rounds
			onModel += timeRuns(b, model.Engine{}, modelRuns) / rounds
			if missing == nil {
				onEngine += timeRuns(b, engine, engineRuns) / rounds
			}
			onStripped += timeRealPlane(b, stripped) / rounds
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(onStock.Seconds()/float64(b.N), "stock-s")
	b.ReportMetric(onStripped.Seconds()/float64(b.N), "stripped-s")
	b.ReportMetric(float64(onModel.Microseconds())/float64(b.N), "model-µs")
	b.ReportMetric(float64(onStock)/float64(onModel), "x-stock")
	b.ReportMetric(float64(onStripped)/float64(onModel), "x-stripped")
	if missing != nil {
		b.Log("left out the real engine: ", missing)
		return
	}
	b.ReportMetric(float64(onEngine.Milliseconds())/float64(b.N), "engine-ms")
	b.ReportMetric(float64(onStock)/float64(onEngine), "engine-x-stock")
}

func timeRuns(b *testing.B, engine model.Engine, runs int) time.Duration {
	s, start := parse(b, rolloutScenario), time.Now()
	for range runs {
		s.Seed++
		if end := runOnce(b, engine, s); end.Images["v2"] != replicasRolled || end.Ready != replicasRolled {
			b.Fatalf("seed %d ended with %+v", s.Seed, end)
		}
	}
	return time.Since(start) / time.Duration(runs)
}

// timeRealPlane leaves out the time that the programs take to stop.
func timeRealPlane(b *testing.B, kind plane) time.Duration {
	start := time.Now()
	cp := realcp.Start(b)
	defer cp.Stop()
	options := workloadControllers
	if kind == stock {
		options = realcp.ManagerOptions{}
		defer cp.StartScheduler(b).Kill()
	}
	manager := cp.StartManager(b, options)
	defer manager.Kill()
	g := newGenuine(b, connect(cp))
	defer g.close()
	if g.scheduled = kind == stock; g.scheduled {
		g.registerNode()
	}
	g.runKubelet()

	quarter := intstr.FromString("25%")
	d := deployment{
		Replicas: replicasRolled, Strategy: spec.RollingUpdate, MaxSurge: quarter, MaxUnavailable: quarter,
		HistoryLimit: defaultHistory, Image: firstImage,
	}
	converged := func() bool {
		serving := g.ledger.podsThat(func(p pod) bool { return p.serves() && p.image == d.Image })
		return len(serving) == d.Replicas && len(g.ledger.pods) == d.Replicas && g.quiet()
	}
	g.send(d)
	g.await(0, converged)
	d.Image = "v2"
	g.send(d)
	g.await(0, func() bool { return g.ledger.byRevision()[0].Replicas < d.Replicas })
	manager.Restart()
	g.await(0, converged)
	return time.Since(start)
}

// registerNode adds a ready node. It lifts the taint that admission gives a new
// one, so that the scenario does not wait for the node controller's next pass.
func (g *genuine) registerNode() {
	room := corev1.ResourceList{corev1.ResourcePods: *resource.NewQuantity(spec.DefaultMaxPods, resource.DecimalSI)}
	ready := corev1.NodeCondition{Type: corev1.NodeReady, Status: corev1.ConditionTrue, LastHeartbeatTime: metav1.Now()}
	nodes := g.client.CoreV1().Nodes()
	_, err := nodes.Create(g.t.Context(), &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: nodeName},
		Status:     corev1.NodeStatus{Capacity: room, Allocatable: room, Conditions: []corev1.NodeCondition{ready}},
	}, metav1.CreateOptions{})
	g.check(err)
	_, err = nodes.Patch(g.t.Context(), nodeName, types.MergePatchType, []byte(`{"spec": {"taints": null}}`), metav1.PatchOptions{})
	g.check(err)
}

// runKubelet makes each pod ready readyAfter from its binding, and ends each deletion at
// once. Its requests fail only if the pod has gone, or else the wait for
// convergence does.
func (g *genuine) runKubelet() {
	events := g.events(g.client.CoreV1().Pods(g.namespace).Watch(g.t.Context(), metav1.ListOptions{ResourceVersion: "0", FieldSelector: "spec.nodeName=" + nodeName}))
	go func() {
		for e := range events {
			switch p, _ := e.Object.(*corev1.Pod); {
			case e.Type == watch.Added:
				time.AfterFunc(readyAfter, func() { _ = g.reportReady(p.Name) })
			case e.Type == watch.Modified && p.DeletionTimestamp != nil:
				_ = g.forceDelete(p.Name)
			}
		}
	}()
}
