// Package lockstep is a test bench for the control plane. It runs the modelled
// controllers with no kubelets, and its tests play rollouts on them and on real
// controllers one pod at a time, so that the two can be compared write for write.
package lockstep

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/cloud"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/controller/garbagecollector"
	"example.com/simrun/model/internal/controller/registry"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// stepBudget ends a livelock.
const stepBudget = 1_000_000

// User is the author of a test's own writes.
var User = api.Author{Name: "user"}

// Plane is a modelled API server and the processes that a test starts on it.
type Plane struct {
	Kernel *sim.Kernel
	Server *api.Server
	Store  *api.Store
	Cloud  cloud.Cloud

	config *timing.Config
	hosts  map[string]*controller.Host
}

// NewPlane returns an empty control plane. Close its Kernel when done. trace may
// be nil.
func NewPlane(settings spec.Settings, chooser sim.Chooser, trace *sim.Trace) *Plane {
	k, config := sim.New(chooser, trace), timing.New(settings)
	server := api.NewServer(k, config)
	return &Plane{
		Kernel: k, Server: server, Store: server.Store, Cloud: cloud.Cloud{Kernel: k},
		config: config, hosts: map[string]*controller.Host{},
	}
}

// Host returns the process of that name, making it if need be.
func (p *Plane) Host(name string) *controller.Host {
	if host := p.hosts[name]; host != nil {
		return host
	}
	process, feeds := p.Kernel.Process(name), map[spec.Resource]*api.Feed{}
	host := &controller.Host{Config: p.config, Process: process, Workers: process.Part("workers"), Client: p.Server.Client(process), Cloud: &p.Cloud, Pulses: &api.Pulses{}}
	host.Feed = func(r spec.Resource) *api.Feed {
		if feeds[r] == nil {
			feeds[r] = host.Client.Feed(string(r))
		}
		return feeds[r]
	}
	p.hosts[name] = host
	return host
}

// Start starts the scheduler or a controller with empty caches, ending any
// earlier life of it.
func (p *Plane) Start(name string) controller.Controller {
	host := p.Host(name)
	host.Process.Kill()
	if name == spec.GarbageCollector {
		p.Store.Topic(spec.KindPod) // It watches only the kinds that have been named.
		return garbagecollector.Start(host)
	}
	for _, d := range registry.All {
		if d.Name == name {
			return d.Install(host)(false)
		}
	}
	panic("lockstep: no process is called " + name)
}

// Run lets time pass.
func (p *Plane) Run(d time.Duration) {
	if !p.Kernel.Run(p.Kernel.Elapsed()+d, stepBudget) {
		panic("lockstep: the controllers never came to rest")
	}
}

// Edit changes a stored object as the User. edit is handed a clone.
func (p *Plane) Edit(key *api.Key, edit func(api.Object)) error {
	stored := p.Store.Get(key)
	if stored == nil {
		return api.ErrNotFound
	}
	clone := stored.Clone()
	edit(clone)
	_, err := p.Store.Update(User, clone)
	return err
}

// MakeReady does for a pod what its kubelet would once it is ready.
func (p *Plane) MakeReady(pod *api.Key) error {
	return p.Edit(pod, func(o api.Object) {
		ready := api.As[*api.Pod](o)
		ready.Status = api.ReadyStatus(ready.Template, p.Kernel.Elapsed())
	})
}
