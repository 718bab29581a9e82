package api

import (
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"example.com/simrun/scenarios/spec"
)

// Phase is a pod's phase. A scale-down prefers victims in this order.
type Phase uint8

// The phases.
const (
	Pending Phase = iota
	Running
	Succeeded
	Failed
)

// Terminal reports whether the phase is one that a pod never leaves.
func (p Phase) Terminal() bool { return p == Succeeded || p == Failed }

// Conditions is the set of a pod's conditions that are true.
type Conditions uint8

// The conditions.
const (
	Initialized Conditions = 1 << iota
	ContainersReady
	Ready
	// DisruptionTarget is set by whoever evicts or preempts the pod.
	DisruptionTarget
	// ResizeDeferred and ResizeInfeasible are PodResizePending, by its reason.
	ResizeDeferred
	ResizeInfeasible
	// ReadyToStart is PodReadyToStartContainers: the pod has a sandbox that is ready.
	ReadyToStart
	// Reordered is no condition. It says that a kubelet has moved DisruptionTarget ahead of its own, which takes a write.
	Reordered
)

// With is c with some conditions made true or false.
func (c Conditions) With(some Conditions, value bool) Conditions {
	if value {
		return c | some
	}
	return c &^ some
}

// PodReason is status.reason, in upstream's words.
type PodReason string

// The reasons that a kubelet gives for a pod that has failed.
const (
	ReasonOutOfCPU         PodReason = "OutOfcpu"
	ReasonOutOfMemory      PodReason = "OutOfmemory"
	ReasonOutOfPods        PodReason = "OutOfpods"
	ReasonNodeAffinity     PodReason = "NodeAffinity"
	ReasonNodePorts        PodReason = "NodePorts"
	ReasonTaintToleration  PodReason = "TaintToleration"
	ReasonAdmissionError   PodReason = "UnexpectedAdmissionError"
	ReasonPreempting       PodReason = "Preempting"
	ReasonDeadlineExceeded PodReason = "DeadlineExceeded"
)

// PodStatus is what a kubelet reports.
type PodStatus struct {
	Phase      Phase
	Conditions Conditions
	// Acknowledged is set once a kubelet has given the pod a StartTime, which is zero until then.
	Acknowledged bool
	StartTime    time.Duration
	// ReadySince is zero unless the pod is Ready, and UnreadySince is zero if it is. The
	// other is the Ready condition's lastTransitionTime.
	ReadySince, UnreadySince time.Duration
	Reason                   PodReason
	// Observed is observedGeneration less one: how many changes to the pod its kubelet has acted on.
	Observed int32
	// Allocated is what the kubelet has set aside for the pod. It is nil unless that differs
	// from the requests of the version that the kubelet knew.
	Allocated *spec.Resources
	// Containers follows the template's, and may stop short of those that have
	// nothing to report. It is shared between versions, so it is never changed.
	Containers []ContainerStatus
}

// ContainerState is which of a status's three states is set.
type ContainerState uint8

// The states.
const (
	ContainerWaiting ContainerState = iota
	ContainerRunning
	ContainerTerminated
)

// ContainerStatus is what a kubelet reports of one container.
type ContainerStatus struct {
	State ContainerState
	// Started says that it runs, and has passed any startup probe.
	Ready, Started bool
	// Exited says that this run or, if it is not Terminated, the one before has ended.
	// ExitCode and FinishedAt are that run's, and zero if there is none.
	Exited     bool
	Restarts   int32
	ExitCode   int32
	FinishedAt time.Duration
}

// oneReady is the Containers of every plain pod that is up.
var oneReady = []ContainerStatus{{State: ContainerRunning, Ready: true, Started: true}}

// ReadyStatus is the status of a pod that started, and whose containers all became ready, at one time.
func ReadyStatus(t *Template, since time.Duration) PodStatus {
	status := PodStatus{
		Phase: Running, Conditions: ReadyToStart | Initialized | ContainersReady | Ready, Acknowledged: true, StartTime: since, ReadySince: since,
		Containers: oneReady,
	}
	if len(t.Containers) == 1 {
		return status
	}
	status.Containers = slices.Repeat(oneReady, len(t.Containers))
	for i := range t.Containers {
		if t.Containers[i].Role == Init {
			status.Containers[i] = ContainerStatus{State: ContainerTerminated, Ready: true, Exited: true, FinishedAt: since}
		}
	}
	return status
}

// SetReady changes the Ready condition, and dates the change if it is one.
func (s *PodStatus) SetReady(ready bool, now time.Duration) {
	switch {
	case ready == s.Ready():
	case ready:
		s.Conditions, s.ReadySince, s.UnreadySince = s.Conditions|Ready, now, 0
	default:
		s.Conditions, s.ReadySince, s.UnreadySince = s.Conditions&^Ready, 0, now
	}
}

// Ready reports whether the Ready condition is true.
func (s *PodStatus) Ready() bool { return s.Conditions&Ready != 0 }

// Container is the status of the template's container i.
func (s *PodStatus) Container(i int) ContainerStatus {
	if i < len(s.Containers) {
		return s.Containers[i]
	}
	return ContainerStatus{}
}

// SetContainer replaces the status of the template's container i.
func (s *PodStatus) SetContainer(i int, status ContainerStatus) {
	if s.Container(i) == status {
		return
	}
	containers := make([]ContainerStatus, max(len(s.Containers), i+1))
	copy(containers, s.Containers)
	containers[i], s.Containers = status, containers
}

// Restarts stands for maxContainerRestarts.
func (s *PodStatus) Restarts() (most int32) {
	for _, c := range s.Containers {
		most = max(most, c.Restarts)
	}
	return most
}

// Equal reports whether two statuses say the same.
func (s *PodStatus) Equal(other *PodStatus) bool {
	if s.Phase != other.Phase || s.Conditions != other.Conditions || s.Reason != other.Reason || s.Observed != other.Observed ||
		s.ReadySince != other.ReadySince || s.UnreadySince != other.UnreadySince ||
		s.Acknowledged != other.Acknowledged || s.StartTime != other.StartTime || !ptr.Equal(s.Allocated, other.Allocated) {
		return false
	}
	for i := range max(len(s.Containers), len(other.Containers)) {
		if s.Container(i) != other.Container(i) {
			return false
		}
	}
	return true
}

func (s *PodStatus) String() string {
	switch {
	case s.Phase == Failed:
		return "failed"
	case s.Phase == Succeeded:
		return "succeeded"
	case s.Phase == Pending:
		return "pending"
	case s.Ready():
		return "ready"
	}
	return "not ready"
}
