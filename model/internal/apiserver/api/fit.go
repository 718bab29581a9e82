package api

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/spec"
)

// Load is what a set of pods takes from a node. The scheduler and the kubelet's
// admission share it, as they share their predicates upstream.
type Load struct {
	Requests spec.Resources
	Pods     int
	ports    []int32
}

// Add counts a pod in.
func (l *Load) Add(t *Template) {
	l.Requests.MilliCPU += t.Requests.MilliCPU
	l.Requests.Memory += t.Requests.Memory
	l.Pods++
	l.ports = append(l.ports, t.HostPorts...)
}

// Remove counts a pod out.
func (l *Load) Remove(t *Template) {
	l.Requests.MilliCPU -= t.Requests.MilliCPU
	l.Requests.Memory -= t.Requests.Memory
	l.Pods--
	for _, port := range t.HostPorts {
		i := slices.Index(l.ports, port)
		l.ports = slices.Delete(l.ports, i, i+1)
	}
}

// Clashes reports whether one of a pod's host ports is taken.
func (l *Load) Clashes(t *Template) bool {
	return slices.ContainsFunc(t.HostPorts, func(port int32) bool { return slices.Contains(l.ports, port) })
}

// Room is all of a Node that decides whether a pod fits it.
type Room struct {
	Capacity spec.Resources
	MaxPods  int
	Labels   labels.Set
}

// Room is what the node offers.
func (n *Node) Room() Room { return Room{Capacity: n.Capacity, MaxPods: n.MaxPods, Labels: n.Labels} }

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

// Fit stands for the scheduler's AdmissionCheck: resources, selector and ports.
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
	case !selects(t, node):
		return LabelsDiffer
	case l.Clashes(t):
		return PortClashes
	}
	return Fits
}

func selects(t *Template, node *Room) bool {
	if len(t.NodeSelector) == 0 {
		return true
	}
	for key, want := range t.NodeSelector { //maporder:ok every key must match
		if have, ok := node.Labels[key]; !ok || have != want {
			return false
		}
	}
	return true
}
