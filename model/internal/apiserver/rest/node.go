package rest

import (
	"cmp"
	"slices"
	"time"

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
	out.Spec.Unschedulable, out.Spec.Taints = node.Unschedulable, slices.Clone(node.Taints)
	if declared != nil && was.Capacity == capacity && was.MaxPods == node.MaxPods {
		return
	}
	room := setResources(out.Status.Allocatable, capacity)
	room[corev1.ResourcePods] = *quantity.NewQuantity(int64(node.MaxPods), quantity.DecimalSI)
	out.Status.Capacity, out.Status.Allocatable = room, room
}

var readiness = [...]struct {
	status corev1.ConditionStatus
	reason string
}{
	api.NodeReady:    {corev1.ConditionTrue, "KubeletReady"},
	api.NodeNotReady: {corev1.ConditionFalse, "KubeletNotReady"},
	api.NodeUnknown:  {corev1.ConditionUnknown, "NodeStatusUnknown"},
}

func isReadyCondition(c corev1.NodeCondition) bool { return c.Type == corev1.NodeReady }

// nodeStatus reads the Ready condition. A node that has none stays as it was.
func (s *Server) nodeStatus(in *corev1.Node, was api.NodeStatus) api.NodeStatus {
	i := slices.IndexFunc(in.Status.Conditions, isReadyCondition)
	if i < 0 {
		return was
	}
	c, status := in.Status.Conditions[i], was
	for ready, served := range readiness {
		if served.status == c.Status && api.Readiness(ready) != was.Ready {
			status.Ready, status.Since = api.Readiness(ready), s.elapsedAt(c.LastTransitionTime)
		}
	}
	if s.real != nil {
		status.Heartbeat = s.elapsedAt(c.LastHeartbeatTime)
	}
	return status
}

func (s *Server) reportNode(out *corev1.Node, node *api.Node) {
	from := node.Status
	if s.real != nil || (node.Original != nil && s.nodeStatus(out, api.NodeStatus{}).Ready == from.Ready) {
		return
	}
	at := func(t time.Duration) metav1.Time { return s.timeAt(max(cmp.Or(t, node.Created), node.Created)) }
	out.Status.Conditions = upsert(out.Status.Conditions, corev1.NodeCondition{
		Type: corev1.NodeReady, Status: readiness[from.Ready].status, Reason: readiness[from.Ready].reason,
		LastHeartbeatTime: at(from.Heartbeat), LastTransitionTime: at(from.Since),
	}, isReadyCondition)
}

func (s *Server) absorbNode(node *api.Node, in *corev1.Node, was *api.Node) {
	node.Unschedulable, node.Taints = in.Spec.Unschedulable, in.Spec.Taints
	node.Status = s.nodeStatus(in, cmp.Or(was, &api.Node{}).Status)
	if s.real == nil {
		return
	}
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
