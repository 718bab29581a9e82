// Package sim is a deterministic discrete-event kernel: virtual time, processes
// that can be paused and killed, channels, and a trace of events with their
// causes. It knows nothing of Kubernetes.
//
// A step is a function that the kernel calls at a virtual time; steps never
// overlap. An event is a fact that a step reports with [Emit]. Everything that
// a real system leaves to chance is put to the kernel's [Chooser].
package sim

import (
	"math"
	"time"
)

// Never is a time that is not reached. A step scheduled for it does not run.
const Never time.Duration = math.MaxInt64

// Clock is the part of a clock that time-dependent code needs. Both [Kernel]
// and the clocks of github.com/benbjohnson/clock satisfy it.
type Clock interface {
	Now() time.Time
	Since(time.Time) time.Duration
	Until(time.Time) time.Duration
}

// origin is what Now returns at the start. It matches testing/synctest.
var origin = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// Kernel owns virtual time and the queue of steps. It is not safe for
// concurrent use.
type Kernel struct {
	now     time.Duration
	queue   queue
	steps   []step  // addressed by the queue's entries and by Timers
	free    []int32 // unused indexes of steps
	ran     int64
	running *Process // owner of the current step; outside between steps
	outside Process
	next    []func() // run, in order, before any queued step

	chooser Chooser
	salt    uint64    // decides the order of steps that are due together
	order   *ordering // nil unless the chooser is an Orderer

	cause    EventID // what the current step is a consequence of
	emitted  EventID
	digest   uint64
	observer func(Event)
	trace    *Trace // nil unless recording

	coroutines []*Coroutine
}

// step is a scheduled call. fn is nil once it has been cancelled.
type step struct {
	fn     func()
	thread Thread
	cause  EventID
	serial uint32 // rises on reuse, so that an old Timer cancels nothing
}

// New returns a kernel at time zero. If trace is not nil, the run is recorded
// in it. Recording never changes a run.
func New(chooser Chooser, trace *Trace) *Kernel {
	const room = 16
	k := &Kernel{chooser: chooser, trace: trace, steps: make([]step, 0, room), free: make([]int32, 0, room)}
	k.queue.resize(room)
	k.outside.kernel, k.outside.root = k, &k.outside
	k.running = &k.outside
	k.salt = uint64(chooser.Between(0, 0, Never-1))
	if orderer, ok := chooser.(Orderer); ok {
		k.order = newOrdering(orderer)
	}
	return k
}

// Elapsed is the virtual time since the start.
func (k *Kernel) Elapsed() time.Duration { return k.now }

// Now is the virtual time as a date. The start is midnight UTC, 1 January 2000.
func (k *Kernel) Now() time.Time { return origin.Add(k.now) }

// Since is the virtual time that has passed since t.
func (k *Kernel) Since(t time.Time) time.Duration { return k.now - t.Sub(origin) }

// Until is the virtual time left until t.
func (k *Kernel) Until(t time.Time) time.Duration { return -k.Since(t) }

// Steps counts the steps run so far.
func (k *Kernel) Steps() int64 { return k.ran }

// Next runs fn directly after the current step, before any other, as a
// consequence of the latest event.
func (k *Kernel) Next(fn func()) {
	cause := k.cause
	k.next = append(k.next, func() { k.cause = cause; fn() })
}

// Due is the time of the earliest queued step, or Never. The step may turn out
// to be cancelled.
func (k *Kernel) Due() time.Duration { return k.queue.first().at }

// Run runs every step that is due by the given time and moves the clock there.
// It stops early and returns false once it has run budget steps, or when an
// [Orderer] abandons the run.
func (k *Kernel) Run(until time.Duration, budget int64) bool {
	k.runNext()
	for e := k.queue.first(); e.at <= until && e.at != Never; e = k.queue.first() {
		if budget <= 0 || (k.order != nil && k.order.abandoned) {
			return false
		}
		k.queue.pop(e)
		s := &k.steps[e.step()]
		p := s.thread.process
		switch {
		case s.fn == nil || !s.thread.Alive():
			k.release(e.step())
		case p.paused || p.root.paused:
			p.hold(e)
		case k.order != nil && k.order.postpone(k, e):
		default:
			fn := s.fn
			k.now, k.cause, k.running = e.at, s.cause, p.root
			k.release(e.step())
			k.ran++
			budget--
			fn()
			if len(k.next) > 0 {
				k.runNext()
			}
			if k.order != nil {
				k.order.ran(k, e)
			}
		}
	}
	k.now, k.cause, k.running = max(k.now, until), 0, &k.outside
	return k.order == nil || !k.order.abandoned
}

func (k *Kernel) runNext() {
	for i := 0; i < len(k.next); i++ {
		k.next[i]()
	}
	k.next = k.next[:0]
}

// Close ends every coroutine. The kernel must not be run afterwards.
func (k *Kernel) Close() {
	for _, c := range k.coroutines {
		c.stop()
	}
	k.coroutines = nil
}

// schedule queues fn for the given time. An Orderer may put it off until latest.
func (k *Kernel) schedule(t Thread, at, latest time.Duration, fn func()) Timer {
	var i int32
	if n := len(k.free) - 1; n >= 0 {
		i, k.free = k.free[n], k.free[:n]
	} else {
		i, k.steps = int32(len(k.steps)), append(k.steps, step{})
		if 2*len(k.steps) > len(k.queue.tree) {
			k.queue.resize(len(k.queue.tree))
		}
	}
	s := &k.steps[i]
	s.fn, s.thread, s.cause = fn, t, k.cause
	// The tie-breaker depends on the scheduling process's own history alone, so
	// that steps of other processes do not disturb it. It leaves room above for
	// postponed steps.
	k.running.scheduled++
	id := scramble(k.salt ^ k.running.key + k.running.scheduled)
	k.queue.push(newEntry(at, uint32(id)>>1, i))
	if k.order != nil {
		k.order.scheduled(i, id, latest)
	}
	return Timer{kernel: k, step: i, serial: s.serial}
}

func (k *Kernel) release(i int32) {
	k.steps[i].serial++
	k.free = append(k.free, i)
}

// Timer is a scheduled step. The zero Timer has already fired.
type Timer struct {
	kernel *Kernel
	step   int32
	serial uint32
}

// Pending reports whether the step is still to run.
func (t Timer) Pending() bool {
	if t.kernel == nil {
		return false
	}
	s := &t.kernel.steps[t.step]
	return s.serial == t.serial && s.fn != nil && s.thread.Alive()
}

// Stop cancels the step, and reports whether it was still to run.
func (t Timer) Stop() bool {
	if !t.Pending() {
		return false
	}
	t.kernel.steps[t.step].fn = nil
	return true
}
