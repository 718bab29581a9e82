// Package bubble runs ordinary goroutines in step with a simulation's kernel.
//
// They live in a testing/synctest bubble, whose clock keeps step with the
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

// warmUpLook is the longest that a warm-up goes without testing its condition.
const warmUpLook = 100 * time.Millisecond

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
	// epoch is the goroutines' time less the kernel's.
	epoch time.Time
	alarm *time.Timer
	// stockRuntime is set if the order of goroutines, and what they draw from math/rand,
	// would otherwise vary from run to run.
	stockRuntime bool
	// runtimeSeed is the latest seed of a runtime that is [Exact].
	runtimeSeed uint64

	mu       sync.Mutex
	arrivals []arrival
	// bell holds a token while there are arrivals.
	bell chan struct{}

	// beats rises whenever every goroutine has been found blocked.
	beats   atomic.Int64
	stopped atomic.Bool
}

// New is for code that is already inside a synctest bubble, on a runtime that
// schedules goroutines and seeds math/rand deterministically. It admits arrivals as
// they were posted, and its Reseed does nothing. Any other code uses [Play].
func New() *Bubble {
	b := &Bubble{}
	b.enter()
	return b
}

// enter makes what must belong to the synctest bubble.
func (b *Bubble) enter() {
	b.epoch, b.alarm, b.bell = time.Now(), time.NewTimer(sim.Never), make(chan struct{}, 1)
	b.alarm.Stop()
}

// Sorts reports whether the keys of arrivals are read. Any goroutine may ask.
func (b *Bubble) Sorts() bool { return b.stockRuntime }

// Epoch is the goroutines' time at the kernel's 0s. Only [Bubble.WarmUp] moves it.
func (b *Bubble) Epoch() time.Time { return b.epoch }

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
	if b.Sorts() {
		slices.SortStableFunc(batch, func(x, y arrival) int { return x.key.compare(y.key) })
	}
	cause := b.kernel.Cause()
	for _, a := range batch {
		a.admit()
		b.kernel.Because(cause)
	}
}

func (b *Bubble) wait() {
	b.seedRuntime()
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
		now = b.sleepUntil(min(b.kernel.Due(), until))
		b.answerBell(now)
	}
	return false
}

// WarmUp lets the goroutines' clock run on, before the first Run, while the kernel's
// stays at 0s and only the steps that are due then run. So whatever the goroutines
// wait for must take the kernel no time. It reports whether ready came to hold within
// limit, on the goroutines' clock, and budget steps.
func (b *Bubble) WarmUp(ready func() bool, limit time.Duration, budget int64) bool {
	last := b.kernel.Steps() + budget
	b.wait()
	for !b.stopped.Load() {
		b.answerBell(0)
		switch {
		case !b.kernel.Run(0, last-b.kernel.Steps()):
			return false
		case ready():
			return true
		case limit <= 0:
			return false
		}
		slept := b.sleepUntil(min(warmUpLook, limit))
		b.epoch, limit = b.epoch.Add(slept), limit-slept
	}
	return false
}

// answerBell schedules a step to admit the arrivals, if there are any.
func (b *Bubble) answerBell(at time.Duration) {
	if len(b.bell) > 0 {
		b.thread.At(at, b.Settle)
	}
}

// sleepUntil returns the time, which is earlier if a goroutine has posted.
func (b *Bubble) sleepUntil(at time.Duration) time.Duration {
	b.seedRuntime()
	b.alarm.Reset(at - time.Since(b.epoch))
	select {
	case <-b.alarm.C:
	case <-b.bell:
		b.ring()
	}
	b.wait()
	return time.Since(b.epoch)
}

// Stop makes Run give up.
func (b *Bubble) Stop() { b.stopped.Store(true) }
