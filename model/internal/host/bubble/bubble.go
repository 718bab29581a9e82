// Package bubble runs ordinary goroutines in step with a simulation's kernel.
//
// They live in a testing/synctest bubble, whose clock is kept equal to the
// kernel's. They never touch the simulation: they post arrivals, which the kernel's
// goroutine admits in a fixed order once all of them are blocked. A step then wakes
// one of them at a time.
package bubble

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"testing/synctest"
	"time"

	"example.com/simrun/sim"
)

// Key orders the arrivals of one instant. It must owe nothing to the scheduler.
// Arrivals with equal keys stay in the order in which they were posted.
type Key struct {
	Owner  string
	Phase  int
	Detail string
}

func (k Key) compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Owner, other.Owner), cmp.Compare(k.Phase, other.Phase), cmp.Compare(k.Detail, other.Detail))
}

type arrival struct {
	key   Key
	admit func()
}

// Bubble joins one run's goroutines to its kernel. Post is for any goroutine, and
// the other methods for the kernel's.
type Bubble struct {
	kernel *sim.Kernel
	thread sim.Thread
	began  time.Time
	alarm  *time.Timer

	mu       sync.Mutex
	arrivals []arrival
	// bell holds a token while there are arrivals.
	bell chan struct{}

	// beats rises whenever every goroutine has been found blocked.
	beats   atomic.Int64
	stopped atomic.Bool
}

// Attach must be called before anything but Post.
func (b *Bubble) Attach(k *sim.Kernel) {
	b.kernel, b.thread = k, k.Process("goroutines").Thread()
}

// Post has admit called on the kernel's goroutine, at the present virtual time.
// admit may emit events and schedule steps, but must not wake a goroutine.
func (b *Bubble) Post(key Key, admit func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.arrivals = append(b.arrivals, arrival{key, admit})
	b.ring()
}

func (b *Bubble) ring() {
	select {
	case b.bell <- struct{}{}:
	default:
	}
}

// Settle waits until every goroutine is blocked, and admits what they have posted.
// A step that wakes a goroutine must end with it.
func (b *Bubble) Settle() {
	b.wait()
	b.mu.Lock()
	batch := b.arrivals
	b.arrivals = nil
	select {
	case <-b.bell:
	default:
	}
	b.mu.Unlock()
	slices.SortStableFunc(batch, func(x, y arrival) int { return x.key.compare(y.key) })
	cause := b.kernel.Cause()
	for _, a := range batch {
		a.admit()
		b.kernel.Because(cause)
	}
}

func (b *Bubble) wait() {
	synctest.Wait()
	b.beats.Add(1)
}

// Run is Kernel.Run, with the goroutines' timers firing between the steps.
func (b *Bubble) Run(until time.Duration, budget int64) bool {
	limit := b.kernel.Steps() + budget
	for now := b.kernel.Elapsed(); !b.stopped.Load(); {
		if !b.kernel.Run(now, limit-b.kernel.Steps()) {
			return false
		}
		if now >= until {
			return !b.stopped.Load()
		}
		if now = b.sleepUntil(min(b.kernel.Due(), until)); len(b.bell) > 0 {
			b.thread.At(now, b.Settle)
		}
	}
	return false
}

// sleepUntil returns the time, which is earlier if a goroutine has posted.
func (b *Bubble) sleepUntil(at time.Duration) time.Duration {
	b.alarm.Reset(at - time.Since(b.began))
	select {
	case <-b.alarm.C:
	case <-b.bell:
		b.ring()
	}
	b.wait()
	return time.Since(b.began)
}

// Stop makes Run give up.
func (b *Bubble) Stop() { b.stopped.Store(true) }
