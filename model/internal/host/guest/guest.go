// Package guest runs a program that uses client-go as a process of the simulation.
//
// The program's goroutines live in a [bubble.Bubble] and never touch the simulation.
// Each of their requests, and each other call that must be a step, waits at a gate
// until the kernel releases it. A [Process] has one [Life] after another, and a
// [Transport] takes a life's requests to the server. Unless a comment says otherwise,
// everything here is for the kernel's goroutine.
package guest

import (
	"time"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/host/bubble"
	"example.com/simrun/sim"
)

// World is what the guests of one run share.
type World struct {
	Bubble  *bubble.Bubble
	Kernel  *sim.Kernel
	Store   *api.Store
	Catalog *rest.Catalog
	Server  *rest.Server
	// Bookmarks, unless zero, is how often a watch that allows them is sent one.
	Bookmarks time.Duration
	// Libraries begins the names of more functions that [World.Site] looks past.
	Libraries []string
	// CallSite, unless nil, stands in for [World.Site].
	CallSite func() string
}

// Process is what outlives a guest's restarts.
type Process struct {
	*World
	name   string
	active time.Duration
	// interests holds a request for each set of objects that it has ever watched, if the
	// run is recorded.
	interests []interest
}

// NewProcess returns the guest of the kernel's process that has this name.
func NewProcess(world *World, name string) *Process {
	p := &Process{World: world, name: name}
	if annotate.On(world.Kernel) {
		world.Store.Observe(p.noteTruth)
	}
	return p
}

// LastActive is when it last started, heard of anything or changed anything,
// heartbeats apart.
func (p *Process) LastActive() time.Duration { return p.active }

func (p *Process) stir() { p.active = p.Kernel.Elapsed() }
