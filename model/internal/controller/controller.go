// Package controller is the frame of the control plane's loops: what describes one,
// and the work queue, workers, expectations and adoption that they share. Each
// controller is a package below it, listed in package registry.
package controller

import (
	"slices"

	"example.com/simrun/model/internal/clientgo"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/cloud"
	"example.com/simrun/model/internal/process"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Definition is all that a cluster needs to know of a controller or the scheduler.
type Definition struct {
	// Name is that of its process.
	Name string
	// Keeps is the kinds that it answers for, and Makes those that it creates. It runs
	// if a scenario has a kind that it keeps, or another controller makes one.
	Keeps, Makes []spec.Kind
	// Involved, unless nil, reports whether something else in a run gives it work.
	Involved func(Survey) bool
	// Settle stores an object of a kind that it keeps, with all that it would long
	// since have made of it.
	Settle func(s Settler, object api.Object, declared spec.Object)
	// SettlesFirst has its objects settled before those of other controllers.
	SettlesFirst bool
	// Finish, unless nil, completes the state at 0s once every declared object is settled.
	Finish func(Settler)
	// Install prepares it for one run.
	Install func(*Host) Starter
}

// Survey is what is known of a run before it starts.
type Survey struct {
	Scenario *spec.Scenario
	Settings *spec.Settings
	// Kinds is those that the scenario declares, but for pods that have their node,
	// and those that controllers make.
	Kinds []spec.Kind
	// Owners is set if some controller makes objects.
	Owners bool
	// Guests is set if code from outside the models writes to the store too.
	Guests bool
}

// Has reports whether a kind is among the survey's.
func (s Survey) Has(kind spec.Kind) bool { return slices.Contains(s.Kinds, kind) }

// Starter runs a new life of a controller. A settled one has been running since
// before the start. The result is nil for one that lies dormant.
type Starter func(settled bool) Controller

// Settler builds the state at 0s. Nothing has read the store yet, so the status of
// an object may be filled in after it is stored.
type Settler interface {
	// Host is that of the controller which is settling an object.
	Host() *Host
	// Seed stores an object as it is.
	Seed(api.Object)
	// Settle hands an object to the controller that keeps its kind.
	Settle(object api.Object, declared spec.Object)
	// Run stores a pod, on a node of the scheduler's choice if it names none, and
	// reports whether it runs there.
	Run(*api.Pod) bool
	// Nodes lists the nodes, in the order of their declaration.
	Nodes() []*api.Node
	// Fits reports whether the scheduler would put a pod on a node, beside those that run there.
	Fits(pod *api.Pod, node string) bool
	// Amended says that a seeded object has been filled in.
	Amended(api.Object)
}

// Host is everything of a control-plane process that a restart leaves alone.
type Host struct {
	Config  *timing.Config
	Process *sim.Process
	// Workers is the part of Process that syncs run on.
	Workers *sim.Process
	Client  *api.Client
	Cloud   *cloud.Cloud
	// Feed returns the process's feed for a resource: the same one each time.
	Feed func(spec.Resource) *api.Feed
	// Shared, unless nil, returns the manager's informer of a kind, or nil if the process
	// must run its own.
	Shared func(spec.Kind) *clientgo.Informer
	// Pulses says which heartbeats are being played.
	Pulses *api.Pulses
	// Wake starts a dormant controller, unless its process is down.
	Wake func()
	// Adopt gives the process's faults a hold on a life that has goroutines of its own.
	Adopt func(process.Life)
	// Guests is set if code from outside the models writes to the store too.
	Guests bool
	// Score, unless nil, picks a pod's node among those that fit, or leaves that to the
	// scheduler by returning "".
	Score func(pod *api.Pod, fits func(node string) bool) string
}

// Store is for interning keys and naming topics. Reads and writes go through Client.
func (h *Host) Store() *api.Store { return h.Client.Store() }

// Controller is one life of a control-plane process.
type Controller interface {
	// Caches lists those of the informers that it runs itself.
	Caches() []api.Cache
	// Current reports whether it is connected and has taken in every change.
	Current() bool
	// Idle reports whether it is Current and has no sync queued or under way.
	Idle() bool
	// Retrying reports whether a key is waiting out a retry.
	Retrying(*api.Key) bool
}
