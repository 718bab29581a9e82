package cluster

import (
	"encoding/json"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/model/internal/process"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Extension brings code from outside the models into one run.
type Extension interface {
	// Attach is called first, while the store is empty.
	Attach(*Stage)
}

// Stage is the run that an Extension adds to.
type Stage struct {
	Kernel *sim.Kernel
	Store  *api.Store
	Truth  *truth.State
	Judge  *invariant.Judge

	cluster *cluster
}

// additions is what an Extension has added.
type additions struct {
	guests []*guestProcess
	front  Front // nil if there is none
	clock  Clock
	warn   []func() []string
	// startExcused is set by [Stage.ExcuseStart].
	startExcused bool
}

// Guest is a process that the models do not supply. Faults reach it as they do a
// controller.
type Guest interface {
	Name() string
	// Start runs a new life: at 0s, and after each restart.
	Start(*controller.Host)
	// Stop hears that the life has been killed.
	Stop()
	// Idle reports whether it has taken in, and acted on, everything.
	Idle() bool
}

type guestProcess struct {
	process.Process
	guest Guest
}

// AddGuest adds a process.
func (s *Stage) AddGuest(guest Guest) {
	c, g := s.cluster, &guestProcess{guest: guest}
	c.initProcess(&g.Process, guest.Name(), "workers")
	host := c.hostOf(&g.Process)
	g.Start, g.Stopped = func(bool) { guest.Start(&host) }, guest.Stop
	c.guests = append(c.guests, g)
}

// Front is the API server's HTTP front, as the scenario's own writes meet it.
type Front interface {
	// Build stands in for Store.Build for an object that has a manifest.
	Build(spec.Object) (api.Object, error)
	// Apply creates or updates such an object, as a user would.
	Apply(api.Author, spec.Object) error
	// Merge applies a JSON merge patch to an object.
	Merge(api.Author, spec.Ref, spec.SetFields) error
	// JSON is an object as it is served.
	JSON(api.Object) []byte
	// Resolve completes a reference, as by adding the namespace of its kind's scope.
	Resolve(spec.Ref) spec.Ref
}

// Vetter is a Front that may refuse a scenario's deletions.
type Vetter interface {
	VetDeletion(api.Author, *api.Key) error
}

// SetFront has the objects that come with a manifest stored through a front.
func (s *Stage) SetFront(f Front) { s.cluster.front = f }

// Clock runs the kernel, as [sim.Kernel.Run] does.
type Clock interface {
	Run(until time.Duration, budget int64) bool
}

// SetClock has the kernel run by a clock that keeps goroutines in step with it.
func (s *Stage) SetClock(c Clock) { s.cluster.clock = c }

// AddWarnings has fn asked, once the run is over, for more of its warnings.
func (s *Stage) AddWarnings(fn func() []string) { s.cluster.warn = append(s.cluster.warn, fn) }

// ExcuseStart says that some work of the warm-up will never be done, so that the start
// is as settled as it can be once every component is idle.
func (s *Stage) ExcuseStart() { s.cluster.startExcused = true }

// Throttled adds to the field of that name in the pods' history, if that is wanted.
func (s *Stage) Throttled(wait time.Duration) {
	if c := s.cluster; c.Pods != nil && !c.config.WarmingUp {
		c.Pods.Throttled += wait
	}
}

// respawn is how long a supervisor takes to start a process that has crashed.
const respawn = 10 * time.Second

// Crashed says that the present life of a process has ended by itself. A controller takes
// the rest of the controller manager with it.
func (s *Stage) Crashed(crash truth.Crash) {
	c, program := s.cluster, spec.Pattern(crash.Process)
	c.truth.Crashed(crash)
	if isController(crash.Process) {
		program = spec.ControllerManager
	}
	var victims []*process.Process
	var dead []sim.Thread
	for p := range c.Candidates(program) {
		if p.AnswersTo(program, "") && !p.Down() {
			p.Kill()
			victims, dead = append(victims, p), append(dead, p.Thread())
		}
	}
	// They come back in order, but for any that a restart has taken over in the meantime.
	c.director.At(c.kernel.Elapsed()+respawn, func() {
		for i, p := range victims {
			if dead[i].Alive() {
				p.Revive()
			}
		}
	})
}

// throughFront reports whether the front is to store an object.
func (c *cluster) throughFront(declared spec.Object) bool {
	return c.front != nil && !isStatic(declared) && c.store.Build(declared).Metadata().Original != nil
}

// key interns a reference from a step.
func (c *cluster) key(ref spec.Ref) *api.Key {
	if c.front != nil {
		ref = c.front.Resolve(ref)
	}
	return c.store.Key(ref)
}

// document is an object as JSON gives it, or nil if there is none.
func (c *cluster) document(key *api.Key) (fields map[string]any) {
	if object := c.store.Get(key); object != nil && c.front != nil {
		_ = json.Unmarshal(c.front.JSON(object), &fields) // The front has encoded it.
	}
	return fields
}
