package spec

import (
	"example.com/simrun/scenarios/internal/format"
	"example.com/simrun/scenarios/internal/spec"
)

// Event is a kind of trace event, which a [Trigger] can wait for.
type Event = spec.Event

// The kinds of event. Each fault also has "fault.VERB", and each other step
// "action.VERB".
const (
	ProcessStarted Event = spec.ProcessStarted // a process came back from a restart
	FaultEnded     Event = spec.FaultEnded

	SourceRead   Event = spec.SourceRead   // a source sent its pods to the merge
	SourceSeen   Event = spec.SourceSeen   // the merge began a source's first list
	ConfigSent   Event = spec.ConfigSent   // the merge sent an update to the sync loop
	ConfigTaken  Event = spec.ConfigTaken  // the sync loop received it
	GateOpened   Event = spec.GateOpened   // the kubelet counts its sources as ready
	GateHeld     Event = spec.GateHeld     // the shut gate put off a kill
	KubeletSwept Event = spec.KubeletSwept // a cleanup found containers to kill

	PodStarting Event = spec.PodStarting
	PodStarted  Event = spec.PodStarted
	PodReady    Event = spec.PodReady
	PodKilled   Event = spec.PodKilled // the kubelet asked the runtime to stop it
	PodStopped  Event = spec.PodStopped
	PodExited   Event = spec.PodExited // it crashed
	PodRejected Event = spec.PodRejected
	PodBackOff  Event = spec.PodBackOff

	APICreated    Event = spec.APICreated
	APIUpdated    Event = spec.APIUpdated
	APIDeleted    Event = spec.APIDeleted
	APIScaledUp   Event = spec.APIScaledUp
	APIScaledDown Event = spec.APIScaledDown
	APIFailed     Event = spec.APIFailed // a request returned an error

	WatchBroken  Event = spec.WatchBroken
	WatchDropped Event = spec.WatchDropped

	InformerListed    Event = spec.InformerListed // its first list
	InformerRelisted  Event = spec.InformerRelisted
	InformerTombstone Event = spec.InformerTombstone

	ExpectationsSet       Event = spec.ExpectationsSet
	ExpectationsExpired   Event = spec.ExpectationsExpired
	ExpectationsAbandoned Event = spec.ExpectationsAbandoned // they expired unmet, and a sync went ahead
	ExpectationsErased    Event = spec.ExpectationsErased    // the expiring store lost a fresh record
	ExpectationsPending   Event = spec.ExpectationsPending   // they held back work that was due

	ControllerDecided Event = spec.ControllerDecided // a sync found work to do
	ControllerIgnored Event = spec.ControllerIgnored // it could do nothing with a tombstone or a scaling event

	BalancerCreated Event = spec.BalancerCreated
	BalancerDeleted Event = spec.BalancerDeleted

	OperatorRead      Event = spec.OperatorRead
	OperatorReconcile Event = spec.OperatorReconcile

	PodUnready   Event = spec.PodUnready   // a running pod stopped being ready
	PodFinished  Event = spec.PodFinished  // its kubelet gave it a terminal phase
	PodPreempted Event = spec.PodPreempted // its kubelet made room for a critical pod
	PodResized   Event = spec.PodResized   // its kubelet granted new requests
	ProbeFailed  Event = spec.ProbeFailed  // a probe reached its failure threshold

	PodUnschedulable Event = spec.PodUnschedulable // the scheduler found no node for it
	PodEvicted       Event = spec.PodEvicted       // through the Eviction API, or for a taint
	EvictionRefused  Event = spec.EvictionRefused
	DrainFinished    Event = spec.DrainFinished

	NodeUnready   Event = spec.NodeUnready // its Ready condition ceased to be True
	NodeReady     Event = spec.NodeReady   // it became True
	NodeTainted   Event = spec.NodeTainted
	NodeUntainted Event = spec.NodeUntainted

	EndpointsChanged   Event = spec.EndpointsChanged   // a Service's ready endpoints did
	JobFinished        Event = spec.JobFinished        // it became complete or failed
	ControllerDeferred Event = spec.ControllerDeferred // a sync waited for its cache to show its own writes

	PodOverdue        Event = spec.PodOverdue        // it outran its activeDeadlineSeconds
	PodPreStop        Event = spec.PodPreStop        // a preStop hook began
	PodResizeDeferred Event = spec.PodResizeDeferred // a resize did not fit
	PodCollected      Event = spec.PodCollected      // the pod collector removed it
	NodeRegistered    Event = spec.NodeRegistered
	NodeUnreachable   Event = spec.NodeUnreachable // it was marked for its silence
	ZoneDisrupted     Event = spec.ZoneDisrupted   // a zone changed its rate of eviction
	NodeDrained       Event = spec.NodeDrained     // a drain emptied it
)

// Events lists every kind of event.
func Events() []Event { return format.Events() }
