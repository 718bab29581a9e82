package cluster

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/check"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Extension brings users' processes and kinds into one run.
type Extension interface {
	// Attach is called first, while the store is empty. It returns the processes.
	Attach(k *sim.Kernel, store *api.Store, report func(check.Finding)) []Guest
	// Build stands in for Store.Build for an object that has a manifest.
	Build(spec.Object) (api.Object, error)
	// Apply creates or updates such an object, as a user would.
	Apply(api.Author, spec.Object) error
	// Merge applies a JSON merge patch to an object.
	Merge(api.Author, spec.Ref, spec.SetFields) error
	// Resolve completes a reference, as by adding the namespace of its kind's scope.
	Resolve(spec.Ref) spec.Ref
	// Run stands in for Kernel.Run, so that the processes' clock can keep step.
	Run(until time.Duration, budget int64) bool
	// Conclude is called at the end of a run that reached a verdict.
	Conclude()
	// Warnings adds to those of a run that is over.
	Warnings() []string
}

// Guest is a process that the model does not supply. Faults reach it as they do
// a controller.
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
	process
	guest Guest
}

func (c *cluster) addGuests() {
	if c.Extension == nil {
		return
	}
	for _, guest := range c.Extension.Attach(c.kernel, c.store, c.report) {
		g := &guestProcess{guest: guest}
		g.init(c, guest.Name(), "workers")
		host := g.asHost()
		g.start, g.stop = func(bool) { guest.Start(&host) }, guest.Stop
		c.guests = append(c.guests, g)
	}
}

func (c *cluster) runKernel(until time.Duration, budget int64) bool {
	if c.Extension != nil {
		return c.Extension.Run(until, budget)
	}
	return c.kernel.Run(until, budget)
}

func (c *cluster) guestWarnings() []string {
	if c.Extension == nil {
		return nil
	}
	return c.Extension.Warnings()
}

// extended reports whether the extension is to store an object.
func (c *cluster) extended(declared spec.Object) bool {
	if c.Extension == nil {
		return false
	}
	pod, isPod := declared.(spec.Pod)
	return (!isPod || pod.Source == spec.SourceAPI) && c.store.Build(declared).Metadata().Original != nil
}

// key interns a reference from a step.
func (c *cluster) key(ref spec.Ref) *api.Key {
	if c.Extension != nil {
		ref = c.Extension.Resolve(ref)
	}
	return c.store.Key(ref)
}
