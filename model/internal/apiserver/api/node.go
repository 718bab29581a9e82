package api

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/spec"
)

// Node is a Node. As upstream, it never raises its generation.
type Node struct {
	Meta
	Capacity      spec.Resources
	MaxPods       int
	Unschedulable bool
	// Taints is shared between versions, so it is replaced and never changed.
	Taints []corev1.Taint
	Status NodeStatus
}

// NodeStatus is a Node's Ready condition. The zero value is that of a healthy node.
type NodeStatus struct {
	Ready Readiness
	// Unreported says that there is no such condition yet, as on a Node that a user has
	// made. The other fields are then zero.
	Unreported bool
	// Since is lastTransitionTime.
	Since time.Duration
	// Heartbeat is lastHeartbeatTime. Only the kubelet moves it.
	Heartbeat time.Duration
}

// Readiness is the status of a Node's Ready condition.
type Readiness uint8

// The statuses: True, False and Unknown.
const (
	NodeReady Readiness = iota
	NodeNotReady
	NodeUnknown
)

func (r Readiness) String() string {
	return [...]string{NodeReady: "ready", NodeNotReady: "not ready", NodeUnknown: "unreachable"}[r]
}

// ReportedReady reports whether the Ready condition is there, and true.
func (n *Node) ReportedReady() bool { return n.Ready() && !n.Status.Unreported }

// Ready reports whether nothing says that the node is unready.
func (n *Node) Ready() bool { return n.Status.Ready == NodeReady }

func buildNode(m Meta, declared spec.Object) Object {
	n := declared.(spec.Node)
	m.Labels = n.Labels
	return &Node{Meta: m, Capacity: n.Capacity, MaxPods: n.MaxPods, Unschedulable: n.Unschedulable, Taints: n.Taints}
}

// Clone implements [Object].
func (n *Node) Clone() Object { return Copy(n) }

func (n *Node) replicas() int { return 0 }

func (n *Node) sameSpec(Object) bool { return true }

func (n *Node) takeSpec(built Object) {
	from := As[*Node](built)
	n.Capacity, n.MaxPods, n.Unschedulable = from.Capacity, from.MaxPods, from.Unschedulable
	n.retaint(from.Taints)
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
	case spec.SetTaints:
		n.retaint(c)
	}
}

func (n *Node) describe() string { return "" }

func (n *Node) describeUpdate(old Object) string {
	was := As[*Node](old)
	if was.Status.Ready != n.Status.Ready {
		return "reports " + n.Key.Path + " as " + n.Status.Ready.String()
	}
	if added := taintsNotIn(was.Taints, n.Taints); len(added) > 0 {
		return "taints " + n.Key.Path + " with " + DescribeTaints(added)
	}
	if removed := taintsNotIn(n.Taints, was.Taints); len(removed) > 0 {
		return "takes " + DescribeTaints(removed) + " off " + n.Key.Path
	}
	return ""
}
