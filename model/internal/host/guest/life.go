package guest

import (
	"context"
	"sync/atomic"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/sim"
)

// Life is one run of a program, from its start to its death.
type Life struct {
	*Process
	thread sim.Thread
	client *api.Client

	ctx    context.Context
	cancel func()
	dead   atomic.Bool
	// ended is closed by End, and never by Kill.
	ended chan struct{}

	// parked counts the gates that have yet to be released, heartbeats apart.
	parked  int
	mirrors []*mirror
}

// NewLife begins a life, whose steps run on thread and whose requests are client's.
func (p *Process) NewLife(thread sim.Thread, client *api.Client) *Life {
	l := &Life{Process: p, thread: thread, client: client, ended: make(chan struct{})}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	return l
}

// Go starts a goroutine, and returns when everything is blocked. Call it from a step.
func (l *Life) Go(main func()) {
	l.stir()
	l.Bubble.Reseed()
	go main()
	l.Bubble.Settle()
}

// End tells the goroutines to end: it cancels their context, closes their watches and
// fails their calls. Killing the life's thread is the caller's part.
func (l *Life) End() {
	l.Kill()
	close(l.ended)
	l.cancel()
}

// Kill is End for goroutines that the runtime will never run again. It wakes none of
// them, now or later, and waits for none.
func (l *Life) Kill() { l.dead.Store(true) }

// Alive is false after End or Kill. Any goroutine may ask.
func (l *Life) Alive() bool { return !l.dead.Load() }

// Context is cancelled by End. Any goroutine may ask.
func (l *Life) Context() context.Context { return l.ctx }

// Ended is closed by End. Any goroutine may ask.
func (l *Life) Ended() <-chan struct{} { return l.ended }

// Idle reports whether the life is [Life.Current] and has no request or other call
// under way, heartbeats apart. It knows nothing of the program's own timers.
func (l *Life) Idle() bool { return l.parked == 0 && l.Current() }
