package world

import (
	"context"
	"net/http"
	"strconv"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/model/internal/process"
	"example.com/simrun/model/real/internal/simruntime"
	"example.com/simrun/sim"
)

// Program is a real component, over all of its lives.
type Program struct {
	world *World
	guest *guest.Process
	lives int
}

// NewProgram returns the program of the kernel's process that has this name.
func (w *World) NewProgram(name string) *Program {
	return &Program{world: w, guest: guest.NewProcess(&w.World, name)}
}

// Life is one life of a program. It implements [process.Life].
type Life struct {
	*guest.Life
	// OnLog, unless nil, hears each of its log calls, on the goroutine that makes it.
	// It hears the same whether or not the run is recorded or logged.
	OnLog func(*Entry)

	name string
	tag  *simruntime.Process
	// resumed is closed when its workers may go on, and nil while they may.
	resumed     chan struct{}
	workersHeld bool
}

// NewLife begins a life with no goroutines, and hands it to adopt for faults to reach.
func (p *Program) NewLife(thread sim.Thread, client *api.Client, adopt func(process.Life)) *Life {
	p.lives++
	l := &Life{Life: p.guest.NewLife(thread, client), name: thread.Name()}
	l.tag = simruntime.NewProcess(l.name + "#" + strconv.Itoa(p.lives))
	p.world.lives[l.tag] = l
	adopt(l)
	return l
}

// Go starts a goroutine of the life, and returns when everything is blocked. Its
// context never ends. Call it from a step.
func (l *Life) Go(main func(context.Context)) {
	l.Life.Go(func() {
		simruntime.Enter(l.tag)
		main(context.Background())
	})
}

// ClientConfig is what a component's clients are made from.
func (l *Life) ClientConfig(transport http.RoundTripper, qps float32, burst int) *rest.Config {
	config := guest.Config(transport, l.name)
	config.QPS, config.Burst, config.ContentType = qps, burst, runtime.ContentTypeProtobuf
	return config
}

// Checkpoint holds the calling worker goroutine for as long as the workers are paused.
func (l *Life) Checkpoint() {
	for l.resumed != nil {
		l.workersHeld = true
		<-l.resumed
	}
}

// Kill implements [process.Life].
func (l *Life) Kill() {
	l.Life.Kill()
	l.tag.Kill()
}

// Pause implements [process.Life].
func (l *Life) Pause(workersOnly bool) {
	if workersOnly {
		l.resumed, l.workersHeld = make(chan struct{}), false
	} else {
		l.tag.Pause()
	}
}

// Resume implements [process.Life].
func (l *Life) Resume(workersOnly bool) bool {
	defer l.Bubble.Settle()
	if !workersOnly {
		return l.tag.Resume()
	}
	close(l.resumed)
	l.resumed = nil
	return l.workersHeld
}
