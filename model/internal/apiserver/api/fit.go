package api

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/spec"
)

// Load is what a set of pods takes from a node. The scheduler and the kubelet's
// admission share it, as they share their predicates upstream.
type Load struct {
	Requests spec.Resources
	Pods     int
	ports    []spec.HostBinding
}

// Add counts a pod in.
func (l *Load) Add(t *Template) {
	l.Requests.MilliCPU += t.Requests.MilliCPU
	l.Requests.Memory += t.Requests.Memory
	l.Pods++
	if len(t.HostPorts) > 0 {
		l.ports = append(l.ports, t.Bindings()...)
	}
}

// Remove counts a pod out.
func (l *Load) Remove(t *Template) {
	l.Requests.MilliCPU -= t.Requests.MilliCPU
	l.Requests.Memory -= t.Requests.Memory
	l.Pods--
	if len(t.HostPorts) == 0 {
		return
	}
	for _, port := range t.Bindings() {
		i := slices.Index(l.ports, port)
		l.ports = slices.Delete(l.ports, i, i+1)
	}
}

// Clashes reports whether one of a pod's host ports is taken. It stands for
// HostPortInfo.CheckConflict.
func (l *Load) Clashes(t *Template) bool {
	return len(t.HostPorts) > 0 && slices.ContainsFunc(t.Bindings(), func(want spec.HostBinding) bool {
		return slices.ContainsFunc(l.ports, func(taken spec.HostBinding) bool {
			return want.Port == taken.Port && want.Protocol == taken.Protocol &&
				(want.Address == taken.Address || want.Address == "" || taken.Address == "")
		})
	})
}

// Room is all of a Node that decides whether a pod fits it.
type Room struct {
	// Name gives the labels that a kubelet sets, where Labels lacks them.
	Name     string
	Capacity spec.Resources
	MaxPods  int
	Labels   labels.Set
	Taints   []corev1.Taint

	// subject is the name and labels as node affinity reads them, or nil until it has.
	subject *corev1.Node
}

// Room is what the node offers.
func (n *Node) Room() Room {
	return Room{Name: n.Key.Name, Capacity: n.Capacity, MaxPods: n.MaxPods, Labels: n.Labels, Taints: n.Taints}
}

// Misfit is why a pod does not fit a node.
type Misfit uint8

// The outcomes of [Load.Fit].
const (
	Fits Misfit = iota
	NoPodsLeft
	NoCPULeft
	NoMemoryLeft
	LabelsDiffer
	PortClashes
)

// Fit stands for the scheduler's AdmissionCheck: resources, selector, node affinity and ports.
func (l *Load) Fit(t *Template, node *Room) Misfit {
	exceeds := func(request, used, capacity int64) bool {
		return request > 0 && capacity > 0 && request > capacity-used
	}
	switch {
	case l.Pods >= node.MaxPods:
		return NoPodsLeft
	case exceeds(t.Requests.MilliCPU, l.Requests.MilliCPU, node.Capacity.MilliCPU):
		return NoCPULeft
	case exceeds(t.Requests.Memory, l.Requests.Memory, node.Capacity.Memory):
		return NoMemoryLeft
	case !node.Selects(t):
		return LabelsDiffer
	case l.Clashes(t):
		return PortClashes
	}
	return Fits
}

// Selects reports whether the node satisfies a pod's selector and required node affinity.
func (r *Room) Selects(t *Template) bool {
	if t.Details != nil && !r.hasAffinity(t) {
		return false
	}
	if len(t.NodeSelector) == 0 {
		return true
	}
	for key, want := range t.NodeSelector { //maporder:ok every key must match
		have, ok := r.Label(key)
		if !ok || have != want {
			return false
		}
	}
	return true
}
