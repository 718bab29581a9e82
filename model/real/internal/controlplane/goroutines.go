package controlplane

import (
	"example.com/simrun/model/internal/controller"
	faulty "example.com/simrun/model/internal/process"
	"example.com/simrun/model/real/internal/world"
)

// goroutines is those of one life, in two groups, so that its workers can be stopped in
// mid-sync while its informers and their handlers run on. Faults take hold of it.
type goroutines struct {
	main, workers *world.Life
	// pauses counts those that hold the workers: their own, and the whole process's.
	pauses int
}

func newGoroutines(program *world.Program, host *controller.Host) *goroutines {
	group := func() *world.Life { return program.NewLife(host.Process.Thread(), host.Client, func(faulty.Life) {}) }
	g := &goroutines{main: group(), workers: group()}
	host.Adopt(g)
	return g
}

func (g *goroutines) Kill() {
	g.main.Kill()
	g.workers.Kill()
}

func (g *goroutines) Pause(workersOnly bool) {
	if !workersOnly {
		g.main.Pause(false)
	}
	g.pauses++
	g.workers.Pause(false)
}

func (g *goroutines) Resume(workersOnly bool) (held bool) {
	if !workersOnly {
		held = g.main.Resume(false)
	}
	g.pauses--
	if g.pauses == 0 {
		held = g.workers.Resume(false) || held
	}
	return held
}
