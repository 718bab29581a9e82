package spec

import "slices"

// Event is a kind of trace event, which a [Trigger] can wait for.
type Event string

// The kinds of event. Each fault also has "fault.VERB", and each other step
// "action.VERB".
const (
	ProcessStarted Event = "process.started" // a process came back from a restart
	FaultEnded     Event = "fault.ended"

	SourceRead   Event = "source.read"   // a source sent its pods to the merge
	SourceSeen   Event = "source.seen"   // the merge began a source's first list
	ConfigSent   Event = "config.sent"   // the merge sent an update to the sync loop
	ConfigTaken  Event = "config.taken"  // the sync loop received it
	GateOpened   Event = "gate.opened"   // the kubelet counts its sources as ready
	GateHeld     Event = "gate.held"     // the shut gate put off a kill
	KubeletSwept Event = "kubelet.swept" // a cleanup found containers to kill

	PodStarting Event = "pod.starting"
	PodStarted  Event = "pod.started"
	PodReady    Event = "pod.ready"
	PodKilled   Event = "pod.killed" // the kubelet asked the runtime to stop it
	PodStopped  Event = "pod.stopped"
	PodExited   Event = "pod.exited" // it crashed
	PodRejected Event = "pod.rejected"
	PodBackOff  Event = "pod.backoff"

	APICreated    Event = "api.created"
	APIUpdated    Event = "api.updated"
	APIDeleted    Event = "api.deleted"
	APIScaledUp   Event = "api.scaled-up"
	APIScaledDown Event = "api.scaled-down"
	APIFailed     Event = "api.failed" // a request returned an error

	WatchBroken  Event = "watch.broken"
	WatchDropped Event = "watch.dropped"

	InformerListed    Event = "informer.listed" // its first list
	InformerRelisted  Event = "informer.relisted"
	InformerTombstone Event = "informer.tombstone"

	ExpectationsSet       Event = "expectations.set"
	ExpectationsExpired   Event = "expectations.expired"
	ExpectationsAbandoned Event = "expectations.abandoned" // they expired unmet, and a sync went ahead
	ExpectationsErased    Event = "expectations.erased"    // the expiring store lost a fresh record
	ExpectationsPending   Event = "expectations.pending"   // they held back work that was due

	ControllerDecided Event = "controller.decided" // a sync found work to do
	ControllerIgnored Event = "controller.ignored" // it could do nothing with a tombstone or a scaling event

	BalancerCreated Event = "balancer.created"
	BalancerDeleted Event = "balancer.deleted"

	OperatorRead      Event = "operator.read"
	OperatorReconcile Event = "operator.reconcile"

	PodUnready   Event = "pod.unready"   // a running pod stopped being ready
	PodFinished  Event = "pod.finished"  // its kubelet gave it a terminal phase
	PodPreempted Event = "pod.preempted" // its kubelet made room for a critical pod
	PodResized   Event = "pod.resized"   // its kubelet granted new requests
	ProbeFailed  Event = "probe.failed"  // a probe reached its failure threshold

	PodUnschedulable Event = "pod.unschedulable" // the scheduler found no node for it
	PodEvicted       Event = "pod.evicted"       // through the Eviction API, or for a taint
	EvictionRefused  Event = "eviction.refused"
	DrainFinished    Event = "drain.finished"

	NodeUnready   Event = "node.unready" // its Ready condition ceased to be True
	NodeReady     Event = "node.ready"   // it became True
	NodeTainted   Event = "node.tainted"
	NodeUntainted Event = "node.untainted"

	EndpointsChanged   Event = "endpoints.changed"   // a Service's ready endpoints did
	JobFinished        Event = "job.finished"        // it became complete or failed
	ControllerDeferred Event = "controller.deferred" // a sync waited for its cache to show its own writes

	PodOverdue        Event = "pod.overdue"         // it outran its activeDeadlineSeconds
	PodPreStop        Event = "pod.prestop"         // a preStop hook began
	PodResizeDeferred Event = "pod.resize-deferred" // a resize did not fit
	PodCollected      Event = "pod.collected"       // the pod collector removed it
	NodeRegistered    Event = "node.registered"
	NodeUnreachable   Event = "node.unreachable" // it was marked for its silence
	ZoneDisrupted     Event = "zone.disrupted"   // a zone changed its rate of eviction
	NodeDrained       Event = "node.drained"     // a drain emptied it
)

// Event is the kind of event that a step with this verb emits.
func (v Verb) Event() Event {
	if slices.Contains(actionVerbs, v) {
		return "action." + Event(v)
	}
	return "fault." + Event(v)
}

// ComponentEvents lists the kinds of event that are not those of a step.
func ComponentEvents() []Event {
	return []Event{
		ProcessStarted, FaultEnded, SourceRead, SourceSeen, ConfigSent, ConfigTaken, GateOpened, GateHeld,
		KubeletSwept, PodStarting, PodStarted, PodReady, PodKilled, PodStopped, PodExited, PodRejected,
		PodBackOff, APICreated, APIUpdated, APIDeleted, APIScaledUp, APIScaledDown, APIFailed, WatchBroken,
		WatchDropped, InformerListed, InformerRelisted, InformerTombstone, ExpectationsSet,
		ExpectationsExpired, ExpectationsAbandoned, ExpectationsErased, ExpectationsPending, ControllerDecided, ControllerIgnored,
		BalancerCreated, BalancerDeleted, OperatorRead, OperatorReconcile,
		PodUnready, PodFinished, PodPreempted, PodResized, ProbeFailed,
		PodUnschedulable, PodEvicted, EvictionRefused, DrainFinished,
		NodeUnready, NodeReady, NodeTainted, NodeUntainted,
		EndpointsChanged, JobFinished, ControllerDeferred,
		PodOverdue, PodPreStop, PodResizeDeferred, PodCollected, NodeRegistered, NodeUnreachable, ZoneDisrupted, NodeDrained,
	}
}
