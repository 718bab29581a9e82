package api

import (
	"slices"
	"time"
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
)

// With is c with some conditions made true or false.
func (c Conditions) With(some Conditions, value bool) Conditions {
	if value {
		return c | some
	}
	return c &^ some
}

// PodStatus is what a kubelet reports.
type PodStatus struct {
	Phase      Phase
	Conditions Conditions
	// ReadySince is zero unless the pod is Ready.
	ReadySince time.Duration
	// Containers follows the template's, and may stop short of those that have
	// nothing to report. It is shared between versions, so it is never changed.
	Containers []ContainerStatus
}

// ContainerStatus is what a kubelet reports of one container.
type ContainerStatus struct {
	Ready    bool
	Restarts int32
}

// ReadyStatus is the status of a pod whose containers all became ready at one time.
func ReadyStatus(t *Template, since time.Duration) PodStatus {
	return PodStatus{
		Phase: Running, Conditions: Initialized | ContainersReady | Ready, ReadySince: since,
		Containers: slices.Repeat([]ContainerStatus{{Ready: true}}, len(t.Containers)),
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
	if s.Phase != other.Phase || s.Conditions != other.Conditions || s.ReadySince != other.ReadySince {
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
