package guest

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/simrun/model/internal/host/bubble"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

var errDead = errors.New("the process has been killed")

// The phases of arrivals, in the order in which one reconcile and the next of the
// same object can post them within an instant.
const (
	phaseResult = iota
	phaseGate
	phaseEnd
	phaseBegin
)

// life is one run of a manager, from its start to its death. Its fields from parked
// on belong to the kernel's goroutine.
type life struct {
	*Process
	thread, workers sim.Thread

	ctx    context.Context
	cancel func()
	dead   chan struct{}
	// views counts the calls of GetCache, and the controllers.
	views atomic.Int32
	// working maps each goroutine that is in a reconciler to its *Reconcile.
	working sync.Map

	// parked counts the goroutines at gates.
	parked   int
	running  []*Reconcile
	retries  []*Reconcile // the latest reconcile of each object that is to have another
	mirrors  []*mirror
	handlers []*handler
}

type lifeKey struct{}

func newLife(p *Process) *life {
	l := &life{Process: p, thread: p.host.Process.Thread(), workers: p.host.Workers.Thread(), dead: make(chan struct{})}
	l.ctx, l.cancel = context.WithCancel(context.WithValue(context.Background(), lifeKey{}, l))
	return l
}

func (l *life) boot() {
	l.stir()
	l.Bubble.Reseed()
	go func() {
		if err := l.manage(); err != nil {
			l.post(nil, phaseEnd, "", func() { l.thread.At(0, func() { l.exited(err) }) })
		}
	}()
	l.Bubble.Settle()
}

func (l *life) end() {
	close(l.dead)
	l.cancel()
}

func (l *life) alive() bool {
	select {
	case <-l.dead:
		return false
	default:
		return true
	}
}

func (l *life) idle() bool {
	return l.parked == 0 && len(l.running) == 0 &&
		!slices.ContainsFunc(l.retries, func(r *Reconcile) bool { return l.awaits(r) }) &&
		!slices.ContainsFunc(l.mirrors, func(m *mirror) bool { return !m.current() }) &&
		!slices.ContainsFunc(l.handlers, func(h *handler) bool { return h.busy })
}

// post hands work to the kernel's goroutine, as part of a reconcile unless r is nil.
// The dead are not heard.
func (l *life) post(r *Reconcile, phase int, detail string, admit func()) {
	if !l.alive() {
		return
	}
	key := bubble.Key{Owner: l.Name(), Phase: phase, Detail: detail}
	if r != nil {
		key.Owner = r.id
	}
	l.Bubble.Post(key, func() {
		if r != nil && r.cause != 0 {
			l.Kernel.Because(r.cause)
		}
		if l.alive() {
			admit()
		}
	})
}

// gate is a place at which a goroutine waits for the kernel.
type gate struct {
	reconcile *Reconcile
	phase     int
	detail    string
	// cancelled, unless nil, ends the wait early.
	cancelled <-chan struct{}
}

// park waits until a step calls the release that admit is given. It fails with
// errDead or context.Canceled.
//
// Killing the process ends a reconcile where it stands, so that no error handling
// runs that a crash would not have run. Other goroutines, which someone may be waiting
// for, get errors.
func (l *life) park(g gate, admit func(release func())) error {
	open := make(chan struct{})
	l.post(g.reconcile, g.phase, g.detail, func() {
		l.parked++
		admit(func() {
			l.parked--
			close(open)
			l.Bubble.Settle()
		})
	})
	var err error
	select {
	case <-open:
	case <-l.dead:
	case <-g.cancelled:
		err = context.Canceled
	}
	if l.alive() {
		return err
	}
	if g.reconcile != nil && g.reconcile.worker == goroutine() {
		runtime.Goexit()
	}
	return errDead
}

// yield lets the rest of the simulation move on for one step's time.
func (l *life) yield(r *Reconcile, detail string) error {
	return l.park(gate{reconcile: r, phase: phaseGate, detail: detail}, func(release func()) {
		l.threadOf(r).After(l.pace(), release)
	})
}

func (l *life) threadOf(r *Reconcile) sim.Thread {
	if r != nil {
		return l.workers
	}
	return l.thread
}

func (l *life) pace() sim.Latency {
	config := l.host.Config
	if l.Unhurried && config.Message.Max != sim.Never {
		return timing.Shift(config.Step, config.Message.Max+1)
	}
	return config.Step
}
