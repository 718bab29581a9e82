package cluster

import (
	"strings"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// process is anything that faults can restart, with its worker and feeds.
type process struct {
	cluster *cluster
	*sim.Process
	// worker is the part that can be paused as PROCESS/workerName.
	worker     *sim.Process
	workerName string
	client     *api.Client
	feeds      []*api.Feed
	// managed is set for the controllers, which also answer to controller-manager.
	managed bool
	down    bool
	// start runs a new life, and stop, unless nil, hears that one has ended.
	start func(settled bool)
	stop  func()
}

func (p *process) init(c *cluster, name, workerName string) {
	p.cluster, p.Process, p.workerName = c, c.kernel.Process(name), workerName
	p.worker, p.client = p.Part(workerName), c.server.Client(p.Process)
	annotate.Lane(c.kernel, name, sim.Component, "")
	annotate.State(c.kernel, name, "up", sim.Healthy)
}

// feed returns the feed PROCESS/NAME. A new one comes under the faults that are
// already aimed at its name.
func (p *process) feed(name string) *api.Feed {
	for _, f := range p.feeds {
		if f.Name[len(p.Name())+1:] == name {
			return f
		}
	}
	f := p.client.Feed(name)
	p.feeds = append(p.feeds, f)
	annotate.Lane(p.cluster.kernel, f.Name, sim.Input, p.Name())
	p.cluster.faultNewFeed(p, f)
	return f
}

func (p *process) kill() {
	p.Kill()
	p.down = true
	if p.stop != nil {
		p.stop()
	}
	if k := p.cluster.kernel; annotate.On(k) {
		annotate.State(k, p.Name(), "down", sim.Down)
		annotate.Belief(k, p.Name(), "", "")
		for _, f := range p.feeds {
			annotate.State(k, f.Name, "", sim.Absent)
		}
	}
}

func (p *process) revive() {
	p.down = false
	sim.Emit(p.Thread(), sim.Kind(spec.ProcessStarted), p.Name(), sim.Text("starts, remembering nothing"))
	annotate.State(p.cluster.kernel, p.Name(), "up", sim.Healthy)
	p.start(false)
}

// answersTo reports whether a pattern names the process, or with a suffix such as
// "/pods" one of its parts.
func (p *process) answersTo(pattern spec.Pattern, suffix string) bool {
	return pattern.Match(p.Name()+suffix) || (p.managed && pattern.Match(spec.ControllerManager+suffix))
}

// candidates yields the processes that a pattern might be about.
func (c *cluster) candidates(pattern spec.Pattern) func(func(*process) bool) {
	return func(yield func(*process) bool) {
		nodes := c.nodes
		first, rest, _ := strings.Cut(string(pattern), "/")
		if name, _, _ := strings.Cut(rest, "/"); !strings.Contains(first+name, "*") {
			if nodes = nil; c.nodeByName.Get(name) != nil {
				nodes = []*node{c.nodeByName.Get(name)}
			}
		}
		more := true
		for i := 0; more && i < len(nodes); i++ {
			more = yield(&nodes[i].process)
		}
		for i := 0; more && i < len(c.plane); i++ {
			more = yield(&c.plane[i].process)
		}
		for i := 0; more && i < len(c.guests); i++ {
			more = yield(&c.guests[i].process)
		}
	}
}
