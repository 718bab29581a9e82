package flaw

import (
	"slices"
	"strings"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

var nodeFlaws = []Flaw{
	{
		Scenario: "lost-node-pods-stay-ready", Upstream: "kubernetes#135205", breaks: []spec.Invariant{spec.Expectation, spec.StatusConverges},
		Workaround: "Give the pods a shorter toleration of node.kubernetes.io/unreachable, so that they are evicted sooner.",
		caused:     evidence.restartedBeforeMarking,
	},
	{Scenario: "stale-lease-cache", Upstream: "kubernetes#138698", FixedIn: "1.37", breaks: surprises, caused: evidence.markedOnStaleLeases},
}

// lostSince is the event that made a node unready, or the zero event if it is ready.
func (e evidence) lostSince(node string) sim.Event {
	if lost := e.ever(spec.NodeUnready, node); lost.ID > e.ever(spec.NodeReady, node).ID {
		return lost
	}
	return sim.Event{}
}

func (e evidence) marks(event sim.Event) bool {
	return event.Actor == spec.NodeLifecycleController && e.reports(event, "not ready")
}

// restartedBeforeMarking reports whether one of the subject's pods is on a node that an earlier
// life of the controller made unready, and has been neither marked nor removed.
func (e evidence) restartedBeforeMarking() bool {
	if e.Invariant == spec.Expectation && !e.ofReadiness() {
		return false
	}
	born := e.ever(spec.ProcessStarted, spec.NodeLifecycleController)
	return born.ID != 0 && slices.ContainsFunc(e.trace.Lanes, func(lane sim.Lane) bool {
		pod, _, _ := strings.Cut(lane.Name, " ")
		if !e.pod(pod) {
			return false
		}
		lost := e.lostSince(nodeOf(lane.Parent))
		return lost.ID != 0 && lost.ID < born.ID && e.ever(spec.APIDeleted, pod).ID == 0 &&
			!slices.ContainsFunc(e.since(lost), func(event sim.Event) bool { return event.Object == pod && e.marks(event) })
	})
}

// markedOnStaleLeases reports whether the subject, or a pod of it, was marked for a node that was
// made unready while a fault held the controller's leases, and none held a node.
func (e evidence) markedOnStaleLeases() bool {
	marked := latest(e.events, func(event sim.Event) bool { return e.marks(event) || is(event, spec.NodeUnready, e.subject) })
	lost := latest(e.events[:marked.ID], func(event sim.Event) bool { return isA(event, spec.NodeUnready) })
	if lost.ID == 0 || !e.ofReadiness() {
		return false
	}
	e.events = e.events[:lost.ID]
	ofLeases := func(fault sim.Event) bool { return strings.HasSuffix(fault.Object, "/leases") }
	ofNodes := func(fault sim.Event) bool {
		return strings.HasPrefix(fault.Object, "node/") || strings.HasPrefix(fault.Object, "kubelet/")
	}
	return e.holdsSince(lost.ID, ofLeases) && !e.holdsSince(lost.ID, ofNodes)
}
