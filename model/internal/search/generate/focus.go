package generate

import (
	"slices"

	"example.com/simrun/scenarios/spec"
)

// world is what a story can act on, as it stands at the generator's time.
type world struct {
	subjects []*subject
	// foci has the kubelets, of which there are as many as nodes, then the rest.
	foci []*focus
	// named counts the pods that the story has made up.
	named int
}

// subject is an object that actions can change.
type subject struct {
	spec.Object
	gone, paused bool
	replicas     int
	// scaledBy is the change in replicas that the latest action made.
	scaledBy int
}

// focus is a process, with all that can be aimed at it.
type focus struct {
	process, worker string
	feeds           []string
	// events is what the process does, at which a fault can be aimed.
	events []spec.Event
	node   *spec.Node // of a kubelet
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

// maxKubelets is how many of a large cluster's kubelets one story chooses among.
const maxKubelets = 3

func (g *generator) survey() {
	s := g.scenario
	for i, first := 0, g.IntN(max(len(s.Nodes), 1)); i < min(len(s.Nodes), maxKubelets); i++ {
		node := &s.Nodes[(first+i)%len(s.Nodes)]
		f := &focus{process: "kubelet/" + node.Name, worker: "loop", events: kubeletEvents, node: node}
		for _, source := range node.Sources {
			f.feeds = append(f.feeds, string(source))
		}
		g.foci = append(g.foci, f)
	}
	for _, o := range s.Objects {
		sub := &subject{Object: o}
		switch o := o.(type) {
		case spec.ReplicaSet:
			sub.replicas = o.Replicas
		case spec.Deployment:
			sub.replicas, sub.paused = o.Replicas, o.Paused
		case spec.Other:
			continue
		}
		g.subjects = append(g.subjects, sub)
		g.addControllersOf(o.Ref().Kind)
	}
	for _, step := range s.Steps {
		switch a := step.Action.(type) {
		case spec.Create:
			g.addControllersOf(a.Object.Ref().Kind)
		case spec.Apply:
			for _, o := range a.Objects {
				g.addControllersOf(o.Ref().Kind)
			}
		}
	}
}

func (g *generator) addControllersOf(kind spec.Kind) {
	switch kind {
	case spec.KindDeployment:
		g.addController(spec.DeploymentController, spec.Pods, spec.ReplicaSets, spec.Deployments)
		fallthrough
	case spec.KindReplicaSet:
		g.addController(spec.ReplicaSetController, spec.Pods, spec.ReplicaSets)
		g.addController(spec.Scheduler, spec.Pods, spec.Nodes)
	case spec.KindReplicationController:
		g.addController(spec.ReplicaSetController, spec.Pods, spec.ReplicationControllers)
		g.addController(spec.Scheduler, spec.Pods, spec.Nodes)
	case spec.KindService:
		g.addController(spec.ServiceController, spec.Services)
	}
}

// addController lists a controller with the feeds that carry anything. The first
// is the busiest, and gets a double share.
func (g *generator) addController(name string, resources ...spec.Resource) {
	i := slices.IndexFunc(g.foci, func(f *focus) bool { return f.process == name })
	if i < 0 {
		i, g.foci = len(g.foci), append(g.foci, &focus{process: name, worker: "workers", events: controllerEvents, feeds: []string{string(resources[0])}})
	}
	for _, r := range resources {
		if f := g.foci[i]; !slices.Contains(f.feeds[1:], string(r)) {
			f.feeds = append(f.feeds, string(r))
		}
	}
}

// focus picks a process. Where there are controllers they get most of the
// attention, and the scheduler, which decides least, gets little. A generated
// cluster often has only kubelets; in a given one they are sure of a third.
func (g *generator) focus() *focus {
	if kubelets := min(len(g.scenario.Nodes), maxKubelets); g.given && kubelets > 0 && g.oneIn(3) {
		return pick(g, g.foci[:kubelets])
	}
	f := pick(g, g.foci)
	for range 2 {
		if f.node != nil || f.process == spec.Scheduler {
			f = pick(g, g.foci)
		}
	}
	return f
}
