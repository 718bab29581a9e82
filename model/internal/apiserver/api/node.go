package api

import (
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/spec"
)

// Node is a Node. As upstream, it never raises its generation.
type Node struct {
	Meta
	Capacity      spec.Resources
	MaxPods       int
	Unschedulable bool
}

func buildNode(m Meta, declared spec.Object) Object {
	n := declared.(spec.Node)
	m.Labels = n.Labels
	return &Node{Meta: m, Capacity: n.Capacity, MaxPods: n.MaxPods, Unschedulable: n.Unschedulable}
}

// Clone implements [Object].
func (n *Node) Clone() Object { return Copy(n) }

func (n *Node) replicas() int { return 0 }

func (n *Node) sameSpec(Object) bool { return true }

func (n *Node) takeSpec(built Object) {
	from := As[*Node](built)
	n.Capacity, n.MaxPods, n.Unschedulable = from.Capacity, from.MaxPods, from.Unschedulable
}

func (n *Node) set(change spec.Change) {
	switch c := change.(type) {
	case spec.SetLabels:
		n.relabel(labels.Set(c))
	case spec.SetCPU:
		n.Capacity.MilliCPU = int64(c)
	case spec.SetMemory:
		n.Capacity.Memory = int64(c)
	case spec.SetMaxPods:
		n.MaxPods = int(c)
	case spec.SetUnschedulable:
		n.Unschedulable = bool(c)
	}
}

func (n *Node) describe() string { return "" }

func (n *Node) describeUpdate(Object) string { return "" }
