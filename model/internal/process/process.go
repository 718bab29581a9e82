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
	// PowerOff, which only a kubelet has, ends all else that runs on its machine.
	PowerOff func()

	kernel    *sim.Kernel
	feedAdded func(*Process, *api.Feed)
	life      Life // nil unless the present life has goroutines of its own

	down, paused, workerPaused bool
}

// Life is a life of a process whose goroutines the kernel does not run.
type Life interface {
	// Kill ends it, as SIGKILL does.
	Kill()
	// Pause holds up all of it, or only its workers.
	Pause(workersOnly bool)
	// Resume ends that pause, and reports whether it held anything up.
	Resume(workersOnly bool) bool
}

// Adopt makes l the present life, which comes under any pause that is in force.
func (p *Process) Adopt(l Life) {
	p.life = l
	if p.paused {
		l.Pause(false)
	}
	if p.workerPaused {
		l.Pause(true)
	}
}

// Suspend pauses the process, or only its worker, and returns what ends the pause.
// That reports whether anything was held up.
func (p *Process) Suspend(workerOnly bool) (resume func() bool) {
	part, paused := p.Process, &p.paused
	if workerOnly {
		part, paused = p.Worker, &p.workerPaused
	}
	part.Pause()
	if p.life != nil && !*paused {
		p.life.Pause(workerOnly)
	}
	*paused = true
	return func() bool {
		*paused = false
		heldSteps := part.Resume()
		heldGoroutines := p.life != nil && p.life.Resume(workerOnly)
		return heldSteps || heldGoroutines
	}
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
	if p.life != nil {
		p.life.Kill()
		p.life = nil
	}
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
