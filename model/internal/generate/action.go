package generate

import (
	"slices"
	"strconv"

	"example.com/simrun/scenarios/spec"
)

var images = []string{"v2", "v3", "v1"}

// action changes something that the process in focus looks after.
func (g *generator) action(f *focus) {
	concerns := slices.DeleteFunc(slices.Clone(g.subjects), func(s *subject) bool {
		switch o := s.Object.(type) {
		case spec.Pod:
			return f.node == nil || o.Node != f.node.Name
		case spec.Service:
			return f.process != spec.ServiceController
		}
		return f.process == spec.ServiceController
	})
	if f.node != nil && (len(concerns) == 0 || g.oneIn(3)) {
		g.newPod(f.node, 0)
		return
	}
	if len(concerns) == 0 {
		return
	}
	s := pick(g, concerns)
	_, isPod := s.Object.(spec.Pod)
	_, isService := s.Object.(spec.Service)
	switch target := (spec.Selection{Ref: s.Ref()}); {
	case s.gone:
		s.gone = false
		g.add(spec.Create{Object: s.Object})
	case isPod && g.oneIn(2):
		g.add(spec.Set{Target: target, Changes: []spec.Change{spec.SetImage(pick(g, images))}})
	case isService && g.oneIn(2):
		g.add(spec.Set{Target: target, Changes: []spec.Change{spec.SetPort(81 + g.IntN(2))}})
	case isPod || isService || g.oneIn(25):
		s.gone = true
		g.add(spec.Delete{Target: target, Force: isPod && !isStatic(s) && g.oneIn(2), Cascade: spec.Background})
	default:
		g.changeWorkload(s)
	}
}

func isStatic(s *subject) bool {
	pod, ok := s.Object.(spec.Pod)
	return ok && pod.Source != spec.SourceAPI
}

// newPod creates a pod on a node, with a request of its own if cpu is not zero.
func (g *generator) newPod(node *spec.Node, cpu int64) {
	g.named++
	pod := g.pod("new-"+strconv.Itoa(g.named), *node)
	pod.Template.Requests.MilliCPU = cpu
	g.subjects = append(g.subjects, &subject{Object: pod})
	g.add(spec.Create{Object: pod})
}

func (g *generator) changeWorkload(s *subject) {
	set := func(change spec.Change) {
		g.add(spec.Set{Target: spec.Selection{Ref: s.Ref()}, Changes: []spec.Change{change}})
	}
	rolls := s.Ref().Kind == spec.KindDeployment && g.oneIn(2)
	switch {
	case rolls && (s.paused || g.oneIn(12)):
		s.paused = !s.paused
		set(spec.SetPaused(s.paused))
	case rolls && g.oneIn(8):
		g.add(spec.Rollback{Deployment: s.Ref()})
	case rolls && len(g.scenario.Images) > 0 && g.oneIn(3):
		set(spec.SetImage(pick(g, g.scenario.Images).Name))
	case rolls:
		set(spec.SetImage(pick(g, images)))
	case g.oneIn(3):
		g.add(spec.Delete{Target: g.podOf(s), Force: g.oneIn(2), Cascade: spec.Background})
	default:
		step := 1 + g.IntN(3)
		if s.replicas >= step && (s.replicas >= maxReplicas || g.oneIn(2)) {
			step = -step
		}
		s.replicas += step
		set(spec.SetReplicas(s.replicas))
	}
}

func (g *generator) podOf(s *subject) spec.Selection {
	if s.Ref().Kind == spec.KindPod {
		return spec.Selection{Ref: s.Ref()}
	}
	return spec.Selection{Ref: s.Ref(), Count: 1, Newest: g.IntN(3) > 0}
}
