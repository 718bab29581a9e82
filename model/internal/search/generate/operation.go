package generate

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/scenarios/spec"
)

// operate does to a node what its cluster's operator might.
func (g *generator) operate(node *spec.Node) {
	target := spec.Selection{Ref: node.Ref()}
	set := func(change spec.Change) { g.add(spec.Set{Target: target, Changes: []spec.Change{change}}) }
	switch was := g.operated[node.Name]; {
	case was != nil:
		delete(g.operated, node.Name)
		g.add(was)
	case g.oneIn(3):
		effect := pick(g, []corev1.TaintEffect{corev1.TaintEffectNoExecute, corev1.TaintEffectNoExecute, corev1.TaintEffectNoSchedule})
		set(spec.SetTaints{{Key: ownTaint, Effect: effect}})
		g.operated[node.Name] = spec.Set{Target: target, Changes: []spec.Change{spec.SetTaints{}}}
	case g.oneIn(5):
		g.add(spec.Delete{Target: target, Cascade: spec.Background})
		g.operated[node.Name] = spec.Create{Object: *node}
	case g.oneIn(4):
		g.add(spec.Drain{Nodes: "node/*", Timeout: time.Minute})
	default:
		g.add(spec.Drain{Nodes: spec.Pattern(node.Ref().String()), Timeout: pick(g, seconds(60, 20))})
		g.operated[node.Name] = spec.Set{Target: target, Changes: []spec.Change{spec.SetUnschedulable(false)}}
	}
}

// changeFully is an action on a pod or a workload, with all that today's Kubernetes allows.
func (g *generator) changeFully(s *subject) {
	set := func(change spec.Change) {
		g.add(spec.Set{Target: spec.Selection{Ref: s.Ref()}, Changes: []spec.Change{change}})
	}
	isPod := s.Ref().Kind == spec.KindPod
	switch {
	case !isStatic(s) && g.oneIn(6):
		g.add(spec.Evict{Pods: g.podOf(s)})
	case isPod && g.oneIn(3):
		set(pick(g, []spec.Change{spec.SetCPU(podCPU / 2), spec.SetCPU(2 * podCPU), spec.SetGrace(10 * time.Second), spec.SetLabels(webLabels)}))
	case (isPod || s.kind.Rolls) && g.oneIn(2):
		set(spec.SetImage(g.server()))
	case isPod || g.oneIn(15):
		s.gone = true
		g.add(spec.Delete{Target: spec.Selection{Ref: s.Ref()}, Force: isPod && !isStatic(s) && g.oneIn(3), Cascade: g.cascade(s)})
	case s.kind.Scales && g.oneIn(2):
		g.changeWorkload(s)
	case len(s.kind.Changes) > 0 && g.oneIn(2):
		set(pick(g, s.kind.Changes))
	default:
		g.add(spec.Delete{Target: g.podOf(s), Force: g.oneIn(3), Cascade: spec.Background})
	}
}

func (g *generator) cascade(s *subject) spec.Cascade {
	if !s.kind.IsWorkload() {
		return spec.Background
	}
	return pick(g, []spec.Cascade{spec.Background, spec.Foreground, spec.Orphan})
}

// lossSpans is the lengths of faults in a whole cluster. The longest outlast a lost node's
// grace period and its pods' tolerations.
var lossSpans = slices.Concat(spans, seconds(90, 120, 400))
