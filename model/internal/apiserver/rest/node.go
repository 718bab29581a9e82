package rest

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var nodeKind = traits{
	clusterWide: true, bornWithStatus: true, selectable: []string{"spec.unschedulable"},
	model: modelOf[*corev1.Node, *api.Node, spec.Node]{
		kind: spec.KindNode, manifest: func(spec.Node) spec.Manifest { return nil },
		overlay: (*Server).overlayNode, report: (*Server).reportNode, absorb: (*Server).absorbNode, keepsOnEdit: keepKubeletLabels,
		sameSpec: func(_, _ *corev1.Node) bool { return false }, // Its capacity is in its status.
	},
}

// unlimited is the capacity of a node that has no limit, since real components take zero to mean none.
var unlimited = spec.Resources{MilliCPU: 1_000_000_000, Memory: 1 << 50}

func (s *Server) overlayNode(out *corev1.Node, node *api.Node, _ *corev1.PodTemplateSpec) {
	declared, _ := spec.FromManifest(node.Original) // It fails only if there is none.
	was, _ := declared.(spec.Node)
	capacity := node.Capacity
	if s.real != nil {
		capacity = spec.Resources{MilliCPU: cmp.Or(capacity.MilliCPU, unlimited.MilliCPU), Memory: cmp.Or(capacity.Memory, unlimited.Memory)}
	}
	if was.Unschedulable != node.Unschedulable || s.real != nil {
		out.Spec.Unschedulable = node.Unschedulable
	}
	if declared != nil && was.Capacity == capacity && was.MaxPods == node.MaxPods {
		return
	}
	room := setResources(out.Status.Allocatable, capacity)
	room[corev1.ResourcePods] = *quantity.NewQuantity(int64(node.MaxPods), quantity.DecimalSI)
	out.Status.Capacity, out.Status.Allocatable = room, room
}

func (s *Server) reportNode(out *corev1.Node, node *api.Node) {
	if node.Original == nil && s.real == nil {
		since := s.timeAt(node.Created)
		out.Status.Conditions = []corev1.NodeCondition{{
			Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady", LastHeartbeatTime: since, LastTransitionTime: since,
		}}
	}
}

// absorbNode keeps a cordon apart from the taints that a real control plane adds and
// removes. For the modelled scheduler, which knows no taints, the two are one.
func (s *Server) absorbNode(node *api.Node, in *corev1.Node, _ *api.Node) {
	if s.real == nil {
		return
	}
	node.Unschedulable = in.Spec.Unschedulable
	if in.Status.Capacity.Cpu().MilliValue() == unlimited.MilliCPU {
		node.Capacity.MilliCPU = 0
	}
	if in.Status.Capacity.Memory().Value() == unlimited.Memory {
		node.Capacity.Memory = 0
	}
}

func keepKubeletLabels(out, old *corev1.Node) {
	for _, name := range api.KubeletLabels {
		if value, had := old.Labels[name]; had && !metav1.HasLabel(out.ObjectMeta, name) {
			out.Labels = labels.Merge(out.Labels, labels.Set{name: value})
		}
	}
}
