package truth

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// kind is what can be known of the objects of one kind. Each is described in the
// file named after it. A function that is nil has nothing to do.
type kind struct {
	// keeper is the process that answers for them.
	keeper string
	// record takes in a write to one.
	record func(*State, *Write)

	// due names the work that the keeper owes. Any write to a workload could leave
	// some; for another kind, mayOwe reports whether one could.
	due    func(*State, api.Object) Task
	mayOwe func(*api.Change) bool
	// informed reports whether the keeper could know that the work is due.
	informed func(*State, api.Object) bool
	// waiting says, to follow "is still", what time alone will bring to an end.
	waiting func(*State, api.Object) string
	// standing says how one truly stands.
	standing func(*State, api.Object) string
	// bounds is the least availability that one may have, and the most pods.
	bounds func(api.Object) (low, high int)
	// goal is how many pods a workload wants, where that is not its replicas. current reports
	// whether one of them is of the template that it should have. left is any other count
	// whose fall is progress.
	goal    func(*State, api.Object) int
	current func(*State, api.Object, *api.Pod) bool
	left    func(*State, api.Object) int

	// fields is those that its summary has, and summarise fills them in.
	fields    []spec.Field
	summarise func(*State, *api.Key, *Summary)
}

var kinds []kindRow

type kindRow struct {
	name spec.Kind
	*kind
}

// The rows refer to functions that read the table, so it cannot be a literal.
func init() {
	kinds = []kindRow{
		{spec.KindPod, &podKind},
		{spec.KindReplicaSet, &replicaSetKind},
		{spec.KindReplicationController, &replicaSetKind},
		{spec.KindDeployment, &deploymentKind},
		{spec.KindService, &serviceKind},
		{spec.KindNode, &nodeKind},
		{spec.KindStatefulSet, &statefulSetKind},
		{spec.KindDaemonSet, &daemonSetKind},
		{spec.KindJob, &jobKind},
		{spec.KindPodDisruptionBudget, &budgetKind},
		{api.KindEndpointSlice, &endpointSliceKind},
	}
}

// inert describes a kind on which no controller acts, as is any with no model.
var inert kind

func kindNamed(name spec.Kind) *kind {
	for i := range kinds {
		if kinds[i].name == name {
			return kinds[i].kind
		}
	}
	return &inert
}

func kindOf(key *api.Key) *kind { return kindNamed(key.Kind) }

// Keeper is the process that answers for the objects of a kind, or "".
func Keeper(name spec.Kind) string { return kindNamed(name).keeper }

// Task is work that a controller owes, worded to follow "has not". Empty means none.
type Task string

// Class is the task in words that tell one way of failing from another. Too many
// pods and too few are one way.
func (t Task) Class() string {
	if t == removePods {
		t = addPods
	}
	return "has not " + string(t)
}

// MayOwe reports whether a write could leave work due on an object that is no workload.
func MayOwe(change *api.Change) bool {
	mayOwe := kindOf(change.Key).mayOwe
	return mayOwe != nil && mayOwe(change)
}

// Due is the work that its [Keeper] owes on an object.
func (s *State) Due(object api.Object) Task {
	if due := kindOf(object.Metadata().Key).due; due != nil {
		return due(s, object)
	}
	return ""
}

// Informed reports whether what an object's keeper goes by is true, so that it
// could know what is due.
func (s *State) Informed(object api.Object) bool {
	informed := kindOf(object.Metadata().Key).informed
	return informed == nil || informed(s, object)
}

// Waiting says, to follow "is still", why an object is not at its goal though
// nothing is due. It is empty if there is no such reason.
func (s *State) Waiting(object api.Object) string {
	if waiting := kindOf(object.Metadata().Key).waiting; waiting != nil {
		return waiting(s, object)
	}
	return ""
}

// Standing says how an object truly stands, or nothing.
func (s *State) Standing(object api.Object) string {
	if standing := kindOf(object.Metadata().Key).standing; standing != nil {
		return standing(s, object)
	}
	return ""
}

// Goal is how many pods a workload wants. It is zero for nil.
func (s *State) Goal(workload api.Object) int {
	if workload == nil {
		return 0
	}
	if goal := kindOf(workload.Metadata().Key).goal; goal != nil {
		return goal(s, workload)
	}
	return api.Replicas(workload)
}

// Bounds is the least availability that a workload's controller may leave, and the
// most pods that it may ask for. Both are zero for nil.
func Bounds(workload api.Object) (low, high int) {
	if workload == nil {
		return 0, 0
	}
	return kindOf(workload.Metadata().Key).bounds(workload)
}
