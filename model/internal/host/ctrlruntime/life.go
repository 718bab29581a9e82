package ctrlruntime

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

// life is one run of a manager, from its start to its death. Its fields from running
// on belong to the kernel's goroutine.
type life struct {
	*Process
	guest           *guest.Life
	thread, workers sim.Thread
	// ctx ends with the life, and leads back to it.
	ctx context.Context
	// views counts the calls of GetCache, and the controllers.
	views atomic.Int32
	// working maps each goroutine that is in a reconciler to its *Reconcile.
	working sync.Map
	// indexes maps each fieldIndex of the cache to its client.IndexerFunc.
	indexes sync.Map

	running  []*Reconcile
	retries  []*Reconcile // the latest reconcile of each object that is to have another
	handlers []*handler
	// These are kept only for a plain controller.
	failures []*failure
	standing standing
	elected  time.Duration
}

type lifeKey struct{}

func newLife(p *Process) *life {
	l := &life{Process: p, thread: p.host.Process.Thread(), workers: p.host.Workers.Thread()}
	l.guest = p.guest.NewLife(l.thread, p.host.Client)
	l.ctx = context.WithValue(l.guest.Context(), lifeKey{}, l)
	return l
}

func (l *life) boot() {
	if l.Main != nil {
		l.Bubble.ReplaceNeverStop(l.guest.Ended())
	}
	l.guest.Go(func() {
		err := l.safely(l.main)
		if err != nil {
			l.post(nil, guest.PhaseEnd, "", func() { l.quit(err) })
		}
	})
}

// main is the operator's main function. If it returns nil, its goroutines go on.
func (l *life) main() error {
	if l.Main != nil {
		return l.runPlain()
	}
	return l.manage()
}

func (l *life) quit(err error) { l.thread.At(0, func() { l.exited(err) }) }

func (l *life) idle() bool {
	return l.guest.Idle() && len(l.running) == 0 && !slices.ContainsFunc(l.retries, l.awaits) &&
		!slices.ContainsFunc(l.failures, l.mayRecur) && !l.campaigning() &&
		!slices.ContainsFunc(l.handlers, func(h *handler) bool { return h.busy })
}

// post hands work to the kernel's goroutine, as part of a reconcile unless r is nil.
func (l *life) post(r *Reconcile, phase guest.Phase, detail string, admit func()) {
	l.guest.Post(r.asTask(), phase, detail, admit)
}

// yield lets the rest of the simulation move on for one step's time.
func (l *life) yield(r *Reconcile, detail string) error {
	if l.inWebhook(context.Background()) {
		return nil
	}
	return l.guest.Park(context.Background(), guest.Gate{Task: r.asTask(), Detail: detail}, func(release func()) {
		l.guest.ThreadOf(r.asTask()).After(l.pace(), release)
	})
}

func (l *life) pace() sim.Latency {
	config := l.host.Config
	if l.Unhurried && config.Message.Max != sim.Never {
		return timing.Shift(config.Step, config.Message.Max+1)
	}
	return config.Step
}
