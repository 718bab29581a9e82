package generate

import (
	"cmp"
	"slices"
	"strconv"

	"example.com/simrun/model/internal/search/kind"
	"example.com/simrun/scenarios/spec"
)

// action changes something that the process in focus looks after.
// More often than not it follows up the episode's last, by undoing or repeating it.
func (g *generator) action(e *episode) {
	if g.observer != nil {
		g.replace()
		return
	}
	if g.shape == Cluster && e.repeatable != nil && g.oneIn(2) {
		g.add(e.repeatable)
		return
	}
	defer func() { e.repeatable = g.lastIfRepeatable() }()
	if e.touched != nil && !g.oneIn(3) {
		followed := g.followUp(e.touched)
		if followed {
			return
		}
	}
	f := e.focus
	if g.shape == Cluster && len(g.scenario.Nodes) > 0 && g.oneIn(3) {
		g.operate(cmp.Or(f.node, &g.scenario.Nodes[g.IntN(len(g.scenario.Nodes))]))
		return
	}
	concerns := slices.DeleteFunc(slices.Clone(g.subjects), func(s *subject) bool { return !f.looksAfter(s) })
	if f.node != nil && (len(concerns) == 0 || (g.shape != Cluster && g.oneIn(2))) {
		e.touched = g.newPod(f.node, 0)
		return
	}
	if len(concerns) == 0 {
		return
	}
	s := pick(g, concerns)
	e.touched, s.scaledBy = s, 0
	_, isPod := s.Object.(spec.Pod)
	switch target := (spec.Selection{Ref: s.Ref()}); {
	case s.gone:
		s.gone = false
		g.add(spec.Create{Object: s.Object})
	case s.hasPods() && (g.full() || (s.kind.IsWorkload() && !s.kind.Scales)):
		g.changeFully(s)
	case !s.kind.IsWorkload() && g.oneIn(2):
		g.add(spec.Set{Target: target, Changes: []spec.Change{pick(g, s.kind.Changes)}})
	case !s.kind.IsWorkload() || g.oneIn(25):
		s.gone = true
		g.add(spec.Delete{Target: target, Force: isPod && !isStatic(s) && g.oneIn(2), Cascade: spec.Background})
	default:
		g.changeWorkload(s)
	}
}

// lastIfRepeatable is the latest action if that takes a pod of a workload away, so that to
// repeat it takes another.
func (g *generator) lastIfRepeatable() spec.Action {
	if len(g.scenario.Steps) == 0 {
		return nil
	}
	switch a := g.scenario.Steps[len(g.scenario.Steps)-1].Action.(type) {
	case spec.Evict:
		if a.Pods.Count > 0 {
			return a
		}
	case spec.Delete:
		if a.Target.Count > 0 {
			return a
		}
	}
	return nil
}

func isStatic(s *subject) bool {
	pod, ok := s.Object.(spec.Pod)
	return ok && pod.Source != spec.SourceAPI
}

// newPod creates a pod on a node, with a request of its own if cpu is not zero.
func (g *generator) newPod(node *spec.Node, cpu int64) *subject {
	g.named++
	pod := g.pod("new-"+strconv.Itoa(g.named), *node)
	pod.Template.Requests.MilliCPU = cmp.Or(cpu, pod.Template.Requests.MilliCPU)
	g.subjects = append(g.subjects, newSubject(pod))
	g.add(spec.Create{Object: pod})
	return g.subjects[len(g.subjects)-1]
}

func (g *generator) changeWorkload(s *subject) {
	set := func(change spec.Change) {
		g.add(spec.Set{Target: spec.Selection{Ref: s.Ref()}, Changes: []spec.Change{change}})
	}
	rolls := s.kind.Paused != nil && g.oneIn(2)
	switch {
	case rolls && (s.paused || g.oneIn(12)):
		s.paused = !s.paused
		set(spec.SetPaused(s.paused))
	case rolls && g.oneIn(8):
		g.add(spec.Rollback{Deployment: s.Ref()})
	case rolls && len(g.scenario.Images) > 0 && g.oneIn(3):
		set(spec.SetImage(pick(g, g.scenario.Images).Name))
	case rolls:
		set(pick(g, kind.Images))
	case g.oneIn(4):
		g.add(spec.Delete{Target: g.podOf(s), Force: g.oneIn(2), Cascade: spec.Background})
	default:
		by := 1 + g.IntN(3)
		if s.replicas > by && (s.replicas >= maxReplicas || g.oneIn(2)) {
			by = -by
		}
		g.scale(s, by)
	}
}

func (g *generator) scale(s *subject, by int) {
	s.replicas, s.scaledBy = s.replicas+by, by
	g.add(spec.Set{Target: spec.Selection{Ref: s.Ref()}, Changes: []spec.Change{spec.SetReplicas(s.replicas)}})
}

// followUp takes away what the last action added, or more of what it took away.
// It reports whether there was such a thing to do.
func (g *generator) followUp(s *subject) bool {
	switch {
	case s.gone && g.full() && s.Ref().Kind == spec.KindPod && !isStatic(s) && g.oneIn(2):
		g.add(spec.Delete{Target: g.podOf(s), Force: true, Cascade: spec.Background})
	case s.gone:
		return false
	case s.Ref().Kind == spec.KindPod:
		s.gone = true
		g.add(spec.Delete{Target: g.podOf(s), Force: !isStatic(s) && g.oneIn(2), Cascade: spec.Background})
	case s.scaledBy > 0:
		g.add(spec.Delete{Target: spec.Selection{Ref: s.Ref(), Count: 1, Newest: true}, Force: g.oneIn(2), Cascade: spec.Background})
	case s.scaledBy < 0 && s.replicas > 1:
		g.scale(s, max(s.scaledBy, 1-s.replicas))
	default:
		return false
	}
	return true
}

func (g *generator) podOf(s *subject) spec.Selection {
	if s.Ref().Kind == spec.KindPod {
		return spec.Selection{Ref: s.Ref()}
	}
	return spec.Selection{Ref: s.Ref(), Count: 1, Newest: g.IntN(3) > 0}
}
