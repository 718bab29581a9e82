//go:build conformance

package lockstep

import (
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/watch"

	"example.com/simrun/scenarios/spec"
)

// settle waits for quiet. On a busy machine a calm alone proves nothing, so it is
// timed from when the controller has dealt with a later change to the canary.
func (g *genuine) settle(calm time.Duration) {
	for seen := -1; seen != g.changes; {
		g.await(0, g.quiet)
		seen = g.changes
		g.pokeCanary()
		g.await(calm, func() bool { return g.canarySeen >= g.canarySent })
	}
}

func (g *genuine) pokeCanary() {
	canary := deployment{Strategy: spec.Recreate, Paused: true, Image: firstImage, HistoryLimit: int(g.canarySent)}.manifest()
	canary.Name, canary.Spec.Template.Labels = canaryName, map[string]string{"app": canaryName}
	canary.Spec.Selector.MatchLabels = canary.Spec.Template.Labels
	g.canarySent = g.write(canary, g.canarySent == 0)
}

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
	if d, ok := e.Object.(*appsv1.Deployment); ok && d.Name == canaryName {
		g.canarySeen = d.Status.ObservedGeneration
		return
	}
	g.changes++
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
