//go:build conformance

package lockstep

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/watch"

	"example.com/simrun/model/internal/realcp"
	"example.com/simrun/model/internal/seeded"
	"example.com/simrun/scenarios/spec"
)

const (
	storyReplicas = 10
	readyAfter    = 500 * time.Millisecond
	// modelRuns is how many runs of the model are timed beside each real one.
	modelRuns = 2000

	story = `
duration: 20s
settings: {podStart: 0s, podReady: 500ms, podStop: 0s}
nodes: [{name: node}]
steps:
  - {at: 0s, create: deployment/web, replicas: 10}
  - {at: 2s, set: deployment/web, image: v2}
  - {when: {event: api.scaled-down}, restart: controller-manager}
`
	// settledStory is the same rollout as a user would write it: a scenario starts
	// with its replicas running, so it need not create them.
	settledStory = `
duration: 20s
settings: {podStart: 0s, podReady: 500ms, podStop: 0s}
nodes: [{name: node}]
deployments: [{name: web, replicas: 10}]
steps:
  - {at: 2s, set: deployment/web, image: v2}
  - {when: {event: api.scaled-down}, restart: controller-manager}
`
)

// BenchmarkAgainstRealControlPlane times one story on both: start from cold,
// create ten replicas, roll them, kill and restart the controller manager at the
// first scale-down, and converge.
func BenchmarkAgainstRealControlPlane(b *testing.B) {
	seeded.Pace(b)
	var onReal, onModel, onSettled time.Duration
	for b.Loop() {
		onReal += timeRealStory(b)
		onModel += timeModel(b, story)
		onSettled += timeModel(b, settledStory)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(onReal.Seconds()/float64(b.N), "real-s")
	b.ReportMetric(float64(onModel.Microseconds())/float64(b.N), "model-µs")
	b.ReportMetric(float64(onReal)/float64(onModel), "times-faster")
	b.ReportMetric(float64(onReal)/float64(onSettled), "times-faster-from-settled")
}

func timeModel(b *testing.B, text string) time.Duration {
	s, start := parse(b, text), time.Now()
	for range modelRuns {
		s.Seed++
		if end := runOnce(b, s); end.Images["v2"] != storyReplicas || end.Ready != storyReplicas {
			b.Fatalf("seed %d ended with %+v", s.Seed, end)
		}
	}
	return time.Since(start) / modelRuns
}

// timeRealStory leaves out the time that the programs take to stop.
func timeRealStory(b *testing.B) time.Duration {
	start := time.Now()
	cp := realcp.Start(b)
	defer cp.Stop()
	manager := cp.StartManager(b, workloadControllers)
	defer manager.Kill()
	g := newGenuine(b, connect(cp))
	defer g.close()
	g.runKubelet()

	quarter := intstr.FromString("25%")
	d := deployment{
		Replicas: storyReplicas, Strategy: spec.RollingUpdate, MaxSurge: quarter, MaxUnavailable: quarter,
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

// runKubelet makes each pod ready after readyAfter, and ends each deletion at
// once. Its requests fail only if the pod has gone, or else the wait for
// convergence does.
func (g *genuine) runKubelet() {
	events := g.events(g.client.CoreV1().Pods(g.namespace).Watch(g.t.Context(), metav1.ListOptions{ResourceVersion: "0"}))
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
