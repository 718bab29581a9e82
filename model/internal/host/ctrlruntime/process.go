// Package ctrlruntime runs a controller-runtime manager as a process of the simulation.
//
// The manager, its client, cache and work queues are the real ones. Each request,
// cache read, handler call and reconcile stops at a gate, and goes on when the
// kernel says so. A plain client-go controller runs here too, with only its requests gated.
package ctrlruntime

import (
	"context"
	"reflect"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	clientrest "k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/host/bubble"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	// crashBackOff is how long a manager that has exited stays down.
	crashBackOff = 10 * time.Second
	// lull is how long nothing must have happened for a process to count as idle.
	// It allows for goroutines with timers of their own.
	lull = 10 * time.Second
)

// Program is the user's code.
type Program struct {
	// Name is the process's whole name.
	Name    string
	Scheme  *runtime.Scheme
	Options func(*manager.Options)
	// A program has either Setup, for a manager, or Main.
	Setup func(manager.Manager) error
	Main  func(context.Context, *clientrest.Config) error
	// Webhooks says when to call those that Setup registers.
	Webhooks []rest.Webhook
	// BeforeRun may be nil.
	BeforeRun func()
	Logger    logr.Logger
}

// World is what the processes of one run share.
type World struct {
	guest.World
	Mapper   meta.RESTMapper
	Observer Observer
	// Unhurried holds back each read until every earlier write has reached the cache.
	Unhurried bool
	// Faultless says that the scenario has no fault to excuse an exit, which ends the run.
	Faultless bool
	// Writing is the request that the server is carrying out for a process, or nil.
	Writing *Write
	// Calls lists the calls of outside systems that were to change something.
	Calls []OutsideCall
	// Chores counts work of the cluster that is still to come, and that no model knows of.
	Chores int
	// Abandon, unless nil, is told of what keeps the run from meaning anything.
	Abandon func(error)
	// Asked, unless nil, is told of each request as it is sent.
	Asked func(*rest.Request)

	processes []*Process
	// dying is set while the goroutines of a process that has been killed end.
	dying bool
	serving
}

// NewWorld returns a world that has yet to be given its bubble, kernel, store, server
// and observer.
func NewWorld(served API) World {
	libraries := []string{reflect.TypeFor[World]().PkgPath() + ".", "sigs.k8s.io/controller-runtime/"}
	libraries = append(libraries, reflect.TypeFor[bubble.Key]().PkgPath()+".", "k8s.io/klog/", "github.com/go-logr/", "example.com/simrun/model/operator.Call")
	return World{World: guest.World{Catalog: served.Catalog, Libraries: libraries}, Mapper: served.Mapper}
}

// Observer hears, on the kernel's goroutine, what processes do.
type Observer interface {
	// Reconciled follows each reconcile that ran to its end.
	Reconciled(*Reconcile)
	// Panicked reports a panic in a reconcile or, if that is nil, elsewhere.
	Panicked(*Process, *Reconcile, Panic)
	// Crashed says that a process was killed in the middle of a reconcile.
	Crashed(*Reconcile)
}

// Process implements cluster.Guest.
type Process struct {
	Program
	*World
	guest *guest.Process
	host  *controller.Host
	// life is nil while the process is down.
	life   *life
	halted bool
	// exit is why the latest life ended, if it did so by itself.
	exit  error
	hooks webhooks
	// wrote is set once it has changed the store.
	wrote bool
}

// New returns a process that has yet to start.
func New(world *World, program Program) *Process {
	p := &Process{Program: program, World: world, guest: guest.NewProcess(&world.World, program.Name)}
	world.processes = append(world.processes, p)
	return p
}

// Prepare must be called once every process is there, and before the store is filled.
func (w *World) Prepare() {
	w.intercept()
	for _, p := range w.processes {
		if p.BeforeRun != nil {
			w.Bubble.Reseed()
			p.BeforeRun()
		}
	}
	w.serveWebhooks()
}

// Warnings says what of the process a run has left untested.
func (p *Process) Warnings() (warnings []string) {
	warnings = p.webhookWarnings()
	if p.Main != nil && !p.wrote {
		warnings = append(warnings, p.Name()+" never changed an object, so little of it was tested")
	}
	return warnings
}

// Name implements cluster.Guest.
func (p *Process) Name() string { return p.Program.Name }

// Start implements cluster.Guest.
func (p *Process) Start(host *controller.Host) {
	p.host = host
	if !p.halted {
		p.life = newLife(p)
		p.life.thread.At(0, p.life.boot)
	}
}

// Stop implements cluster.Guest.
func (p *Process) Stop() {
	l := p.life
	if l == nil {
		return
	}
	cause := p.Kernel.Cause()
	for _, r := range l.running {
		r.emit(spec.OperatorReconcile, crashNote{r.Name, r.last})
		p.Observer.Crashed(r)
	}
	p.Kernel.Because(cause)
	p.dying = true
	p.Close()
	p.Bubble.Settle()
	p.dying = false
	p.Bubble.Reseed()
}

// Close tells the goroutines to end.
func (p *Process) Close() {
	if p.life != nil {
		p.life.guest.End()
		p.life = nil
	}
}

// Halt stops the process for the rest of the run.
func (p *Process) Halt() {
	p.halted = true
	p.Kernel.Next(func() { p.shutDown("halted") })
}

func (p *Process) shutDown(state string) {
	p.host.Process.Kill()
	p.Stop()
	annotate.State(p.Kernel, p.Name(), state, sim.Down)
}

// exited does what a kubelet does for a container that has failed.
func (p *Process) exited(err error) {
	p.exit = err
	if p.Faultless {
		p.Bubble.Stop()
	}
	sim.Emit(p.life.thread, sim.Kind(spec.PodExited), p.Name(), sim.Text("exits: "+err.Error()))
	p.shutDown("exited")
	thread := p.host.Process.Thread()
	thread.At(p.Kernel.Elapsed()+crashBackOff, func() {
		sim.Emit(thread, sim.Kind(spec.ProcessStarted), p.Name(), sim.Text("starts again"))
		annotate.State(p.Kernel, p.Name(), "up", sim.Healthy)
		p.Start(p.host)
	})
}

// Exit is the error with which the process ended, unless it has since been able to
// reconcile or to stay up.
func (p *Process) Exit() error { return p.exit }

// Failed reports whether the process has been halted, or has an [Process.Exit].
func (p *Process) Failed() bool { return p.halted || p.exit != nil }

// Idle implements cluster.Guest.
func (p *Process) Idle() bool {
	if p.halted {
		return true
	}
	now := p.Kernel.Elapsed()
	if p.life != nil && p.Chores == 0 && now >= p.guest.LastActive()+lull && p.host.Client.Idle() && p.life.idle() {
		p.exit = nil
		return true
	}
	// The kernel cannot see the goroutines' timers, and would skip to the end.
	p.host.Process.Thread().At(now+lull/2, func() {})
	return false
}

// Lagging reports whether a cache of the process has been behind for some time.
func (p *Process) Lagging() bool { return p.life != nil && p.life.guest.Lagging() }
