// Package process is what faults are aimed at: anything that can be restarted, with
// its worker, its client and its feeds.
package process

import (
	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Process is a kubelet, a controller, the scheduler or a guest. It outlives its lives.
type Process struct {
	*sim.Process
	// Worker is the part that can be paused as PROCESS/WorkerName.
	Worker     *sim.Process
	WorkerName string
	Client     *api.Client
	Feeds      []*api.Feed
	// Managed is set for the controllers, which also answer to controller-manager.
	Managed bool

	// Start runs a new life. A settled one has been running since before the start.
	Start func(settled bool)
	// Stopped, unless nil, hears that a life has been killed.
	Stopped func()

	kernel    *sim.Kernel
	feedAdded func(*Process, *api.Feed)
	down      bool
}

// Init prepares a process that has no Start yet. feedAdded is told of each new feed.
func (p *Process) Init(k *sim.Kernel, server *api.Server, name, workerName string, feedAdded func(*Process, *api.Feed)) {
	p.kernel, p.Process, p.WorkerName, p.feedAdded = k, k.Process(name), workerName, feedAdded
	p.Worker, p.Client = p.Part(workerName), server.Client(p.Process)
	annotate.Lane(k, name, sim.Component, "")
	annotate.State(k, name, "up", sim.Healthy)
}

// Feed returns the feed PROCESS/NAME: the same one each time.
func (p *Process) Feed(name string) *api.Feed {
	for _, f := range p.Feeds {
		if f.Name[len(p.Name())+1:] == name {
			return f
		}
	}
	f := p.Client.Feed(name)
	p.Feeds = append(p.Feeds, f)
	annotate.Lane(p.kernel, f.Name, sim.Input, p.Name())
	p.feedAdded(p, f)
	return f
}

// Down reports whether the process has been killed and not yet revived.
func (p *Process) Down() bool { return p.down }

// Kill ends the present life.
func (p *Process) Kill() {
	p.Process.Kill()
	p.down = true
	if p.Stopped != nil {
		p.Stopped()
	}
	if k := p.kernel; annotate.On(k) {
		annotate.State(k, p.Name(), "down", sim.Down)
		annotate.Belief(k, p.Name(), "", "")
		for _, f := range p.Feeds {
			annotate.State(k, f.Name, "", sim.Absent)
		}
	}
}

// Revive starts a new life.
func (p *Process) Revive() {
	p.down = false
	sim.Emit(p.Thread(), sim.Kind(spec.ProcessStarted), p.Name(), sim.Text("starts, remembering nothing"))
	annotate.State(p.kernel, p.Name(), "up", sim.Healthy)
	p.Start(false)
}

// AnswersTo reports whether a pattern names the process, or with a suffix such as
// "/pods" one of its parts.
func (p *Process) AnswersTo(pattern spec.Pattern, suffix string) bool {
	return pattern.Match(p.Name()+suffix) || (p.Managed && pattern.Match(spec.ControllerManager+suffix))
}
