//go:build conformance

package lockstep

import (
	"context"
	"flag"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/wait"

	"example.com/simrun/scenarios/spec"
)

// These tests show that real controllers break the invariants that the model says
// they do.

var stall = flag.Duration("stall", 10*time.Second, "how long a stall must last; past 5m it outlives the expectation")

// cautious is a Deployment that may have one pod too many and none too few.
func cautious(replicas int) deployment {
	return deployment{
		Replicas: replicas, Strategy: spec.RollingUpdate, MaxSurge: intstr.FromInt32(1), HistoryLimit: defaultHistory, Image: firstImage,
	}
}

// establish creates a Deployment and makes it fully available.
func (g *genuine) establish(d deployment) { rollout{Deployment: d}.play(g, g.ledger) }

// onlySet is the name of the one ReplicaSet that there is.
func (g *genuine) onlySet() string { return slices.Collect(maps.Keys(g.ledger.sets))[0] }

// asked is the sum of the ReplicaSets' specs.
func (l *ledger) asked() (replicas int) {
	for _, rs := range l.sets {
		replicas += rs.Replicas
	}
	return replicas
}

// eventually polls for a state that no watch reports.
func (g *genuine) eventually(done func() bool) {
	g.t.Helper()
	g.check(wait.PollUntilContextTimeout(g.t.Context(), 10*time.Millisecond, patience, true,
		func(context.Context) (bool, error) { return done(), nil }))
}

// podsAfterScaling adds one replica, and lists the pods that are created for it.
func (g *genuine) podsAfterScaling(d *deployment) (added []string) {
	d.Replicas++
	g.send(*d)
	g.await(longCalm, func() bool {
		added = g.ledger.podsThat(func(p pod) bool { return !p.ready })
		return len(added) > 0
	})
	return added
}

// A pod comes and goes during one disconnect, so its creation is never seen. The
// ReplicaSet stays short, and nothing wakes the controller.
func TestConformanceUnseenCreationStalls(t *testing.T) {
	p, g := startProxied(t)
	d := cautious(1)
	g.establish(d)
	broken := p.watch(spec.Pods)
	p.disconnect(g, spec.Pods)
	g.check(g.forceDelete(g.podsAfterScaling(&d)[0]))
	p.follow(nil)
	g.eventually(func() bool { return p.watch(spec.Pods) != broken })

	time.Sleep(*stall)
	g.await(calm, func() bool { return true })
	if len(g.ledger.pods) != 1 || g.ledger.asked() != 2 {
		t.Errorf("%d pods where %d are wanted; expected a stall at 1 of 2", len(g.ledger.pods), g.ledger.asked())
	}
}

// While the pod cache lags, expectations keep the controller from creating a pod
// twice. But it takes an expectation back when a create returns an error, even
// if the pod was made.
func TestConformanceLostReplyMakesSurplusPod(t *testing.T) {
	p, g := startProxied(t)
	d := cautious(1)
	g.establish(d)
	release := p.delay(t, spec.Pods)
	if added := g.podsAfterScaling(&d); len(added) != 1 {
		t.Fatalf("with a lagging cache alone, it created %v", added)
	}
	release()
	g.rest()
	g.ledger.standInForKubelets(g, untilSettled)

	var lost atomic.Bool
	p.follow(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodPost || resourceOf(r) != spec.Pods || lost.Swap(true) {
			return false
		}
		p.forward.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusInternalServerError)
		return true
	})
	p.delay(t, spec.Pods)
	if added := g.podsAfterScaling(&d); len(added) != 2 {
		t.Errorf("for one more replica it created %v; expected two pods", added)
	}
}

// A ReplicaSet is scaled to 0, and its status still shows an available pod. A
// rollback counts that pod, and cuts the only ReplicaSet that serves.
func TestConformanceStaleStatusBreaksMaxUnavailable(t *testing.T) {
	p, g := startProxied(t)
	d := cautious(2)
	g.establish(d)
	first := g.onlySet()
	d.Image = "v2"
	g.apply(d)
	g.ledger.standInForKubelets(g, 2) // leaves one old pod, and one new pod not yet ready
	p.refuse(func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, first+"/status") })
	g.check(g.reportReady(g.ledger.podsThat(func(p pod) bool { return !p.ready })[0]))
	g.await(calm, func() bool { return len(g.ledger.podsThat(func(p pod) bool { return p.terminating })) == 1 })
	if g.ledger.MinReady != 2 {
		t.Fatalf("the rollout itself fell to %d ready pods", g.ledger.MinReady)
	}

	d.Image = firstImage
	g.send(d)
	g.await(longCalm, func() bool { return g.ledger.sets[first].Replicas > 0 })
	if g.ledger.MinReady != 1 {
		t.Errorf("the fewest ready pods were %d, after writes %v; expected 1", g.ledger.MinReady, g.ledger.Writes)
	}
}

// A second image change is sized from a cache that lacks the ReplicaSet of the
// first, so both take the one place that maxSurge allows.
func TestConformanceStaleCacheBreaksMaxSurge(t *testing.T) {
	p, g := startProxied(t)
	d := cautious(2)
	g.establish(d)
	p.delay(t, spec.ReplicaSets)
	for i, image := range []string{"v2", "v3"} {
		d.Image = image
		g.send(d)
		g.await(calm, func() bool { return len(g.ledger.sets) == i+2 })
	}
	if asked := g.ledger.asked(); asked != 4 {
		t.Errorf("the ReplicaSets ask for %d pods, after writes %v; expected 4, where 3 is the limit", asked, g.ledger.Writes)
	}
}

// A rollout with no surge has cut the old ReplicaSet, and is about to grow the new
// one, when the Deployment is scaled to the old one's size. Nothing then needs
// resizing, so nothing records the new replicas, and every sync takes itself for
// a scaling event. The rollout stops for good.
func TestConformanceScalingEventNeverEnds(t *testing.T) {
	p, g := startProxied(t)
	d := cautious(2)
	d.MaxSurge, d.MaxUnavailable = intstr.FromInt32(0), intstr.FromInt32(1)
	g.establish(d)
	first := g.onlySet()
	p.refuse(func(r *http.Request) bool {
		return r.Method == http.MethodPut && path.Base(path.Dir(r.URL.Path)) == "replicasets" && path.Base(r.URL.Path) != first
	})
	d.Image = "v2"
	g.send(d)
	g.await(calm, func() bool { return g.ledger.asked() == 1 })
	d.Replicas = 1
	g.apply(d)
	p.follow(nil)
	g.ledger.standInForKubelets(g, untilSettled)

	time.Sleep(*stall)
	d.Image = "v3"
	g.apply(d)
	g.rest()
	if want := [][2]int{{2, 0}, {1, 1}}; !slices.Equal(g.ledger.Writes, want) {
		t.Errorf("the writes were %v; expected none after %v", g.ledger.Writes, want)
	}
}
