package generate

import (
	"slices"

	"example.com/simrun/model/internal/search/kind"
	"example.com/simrun/scenarios/spec"
)

// world is what a scenario can act on, as it stands at the generator's time.
type world struct {
	subjects []*subject
	// foci has the kubelets, of which there are as many as nodes, then the rest.
	foci []*focus
	// named counts the pods that the generator has made up.
	named int
	// operated has, for a node that was tainted, drained or deleted, what undoes that.
	operated map[string]spec.Action
}

// subject is an object that actions can change.
type subject struct {
	spec.Object
	kind         kind.Kind
	gone, paused bool
	replicas     int
	// scaledBy is the change in replicas that the latest action made.
	scaledBy int
}

func newSubject(o spec.Object) *subject {
	k, _ := kind.Of(o)
	return &subject{Object: o, kind: k, replicas: kind.Workload(o).Replicas, paused: k.Paused != nil && k.Paused(o)}
}

func (s *subject) hasPods() bool { return s.Ref().Kind == spec.KindPod || s.kind.IsWorkload() }

// focus is a process, with all that can be aimed at it.
type focus struct {
	process, worker string
	feeds           []string
	// events is what the process does, at which a fault can be aimed.
	events []spec.Event
	node   *spec.Node // of a kubelet
	// workloads is set for a controller that has a part in some workload.
	workloads bool
}

// looksAfter reports whether a change to a subject gives the process work.
func (f *focus) looksAfter(s *subject) bool {
	if pod, ok := s.Object.(spec.Pod); ok {
		return f.node != nil && pod.Node == f.node.Name
	}
	if s.kind.IsWorkload() {
		return f.node != nil || f.workloads
	}
	return slices.ContainsFunc(s.kind.Controllers, func(c kind.Controller) bool { return c.Process == f.process })
}

var (
	kubeletEvents = []spec.Event{
		spec.ProcessStarted, spec.SourceRead, spec.SourceSeen, spec.ConfigSent, spec.ConfigTaken,
		spec.GateOpened, spec.PodStarting, spec.PodStarted, spec.PodKilled, spec.APIUpdated,
	}
	controllerEvents = []spec.Event{
		spec.APICreated, spec.APIUpdated, spec.APIDeleted, spec.APIScaledUp, spec.APIScaledDown,
		spec.ControllerDecided, spec.ProcessStarted, spec.InformerListed, spec.InformerRelisted,
	}
)

// maxKubelets is how many of a large cluster's kubelets one scenario chooses among.
const maxKubelets = 3

func (g *generator) survey() {
	s := g.scenario
	for i, first := 0, g.IntN(max(len(s.Nodes), 1)); i < min(len(s.Nodes), maxKubelets); i++ {
		node := &s.Nodes[(first+i)%len(s.Nodes)]
		f := &focus{process: "kubelet/" + node.Name, worker: "loop", events: kubeletEvents, node: node}
		for _, source := range node.Sources {
			f.feeds = append(f.feeds, string(source))
		}
		if g.full() && slices.Contains(node.Sources, spec.SourceAPI) {
			f.feeds = append(slices.Repeat(f.feeds, 2), string(spec.Nodes))
		}
		g.foci = append(g.foci, f)
	}
	if g.shape == Cluster {
		g.operated = map[string]spec.Action{}
		g.addControllers(kind.OfNodes, true)
	}
	for _, o := range s.Objects {
		if _, modelled := kind.Of(o); modelled {
			g.subjects = append(g.subjects, newSubject(o))
		}
		g.addControllersOf(o)
	}
	for _, step := range s.Steps {
		switch a := step.Action.(type) {
		case spec.Create:
			g.addControllersOf(a.Object)
		case spec.Apply:
			for _, o := range a.Objects {
				g.addControllersOf(o)
			}
		}
	}
}

func (g *generator) addControllersOf(o spec.Object) {
	k, _ := kind.Of(o)
	g.addControllers(k.Controllers, k.IsWorkload() || g.shape == Cluster)
	if g.full() {
		g.addControllers(k.Today, true)
	}
	if g.real {
		g.addControllers(kind.RealControllers(o), false)
	}
}

// addControllers makes foci of controllers. The first feed of each is the busiest, and gets
// a double share.
func (g *generator) addControllers(controllers []kind.Controller, workloads bool) {
	for _, c := range controllers {
		i := slices.IndexFunc(g.foci, func(f *focus) bool { return f.process == c.Process })
		if i < 0 {
			i = len(g.foci)
			g.foci = append(g.foci, &focus{process: c.Process, worker: "workers", events: controllerEvents, feeds: []string{string(c.Feeds[0])}})
		}
		f := g.foci[i]
		f.workloads = f.workloads || workloads
		for _, r := range c.Feeds {
			if !slices.Contains(f.feeds[1:], string(r)) {
				f.feeds = append(f.feeds, string(r))
			}
		}
	}
}

// focus picks a process. Where there are controllers they get most of the
// attention. The scheduler, which decides least, gets little, and the nodes' controllers,
// which mostly wait, get less than the others. A generated cluster often has only kubelets;
// in a given or a whole one they are sure of a third.
func (g *generator) focus() *focus {
	if kubelets := min(len(g.scenario.Nodes), maxKubelets); (g.given || g.shape == Cluster) && kubelets > 0 && g.oneIn(3) {
		return pick(g, g.foci[:kubelets])
	}
	f := pick(g, g.foci)
	if slices.ContainsFunc(kind.OfNodes, func(c kind.Controller) bool { return c.Process == f.process }) {
		f = pick(g, g.foci)
	}
	for range 2 {
		if f.node != nil || f.process == spec.Scheduler {
			f = pick(g, g.foci)
		}
	}
	return f
}
