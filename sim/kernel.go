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
	steps   []step // addressed by the queue's entries and by Timers
	free    int32  // one more than the index of the first unused step, or zero
	ran     int64
	running *Process // owner of the current step; outside between steps
	outside Process
	next    []func() // run, in order, before any queued step

	chooser Chooser
	stream  stream // the chooser's, if it is a Seed
	seeded  bool
	salt    uint64    // decides the order of steps that are due together
	order   *ordering // nil unless the chooser is an Orderer

	cause    EventID // what the current step is a consequence of
	emitted  EventID
	digest   uint64
	observer func(Event)
	trace    *Trace // nil unless recording
	muted    bool

	stacks []*stack
	unborn []Process // memory for the next few
}

// step is a scheduled call. fn is nil once it has been cancelled.
type step struct {
	fn func()
	// process and life are its Thread, taken apart so that a step needs no padding.
	process *Process
	life    uint32
	cause   EventID
	serial  uint32 // rises on reuse, so that an old Timer cancels nothing
	// nextFree continues Kernel.free, while the step is unused.
	nextFree int32
}

// live reports whether the step has been neither cancelled nor killed.
func (s *step) live() bool { return s.fn != nil && s.life == s.process.root.life }

// New returns a kernel at time zero. If trace is not nil, the run is recorded
// in it. Recording never changes a run.
func New(chooser Chooser, trace *Trace) *Kernel {
	const room = 16
	k := &Kernel{chooser: chooser, trace: trace, steps: make([]step, 0, room)}
	k.queue.rest.resize(room)
	k.outside.kernel, k.outside.root, k.outside.memory = k, &k.outside, &k.outside
	k.running = &k.outside
	k.salt = uint64(chooser.Between(0, 0, Never-1))
	switch c := chooser.(type) {
	case Seed:
		k.stream, k.seeded = c.stream(), true
	case Orderer:
		// An ordering reads every entry from the tournament.
		k.order, k.queue.shutUntil = newOrdering(c), Never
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
func (k *Kernel) Due() time.Duration {
	e, _ := k.queue.first()
	return e.at
}

// Run runs every step that is due by the given time and moves the clock there.
// It stops early and returns false once it has run budget steps, or when an
// [Orderer] abandons the run.
func (k *Kernel) Run(until time.Duration, budget int64) bool {
	k.runNext()
	for last := min(until, Never-1); ; {
		e, soon := k.queue.firstIfSoon()
		if !soon {
			e, soon = k.queue.first()
		}
		if e.at > last {
			break
		}
		if budget <= 0 || (k.order != nil && k.order.abandoned) {
			return false
		}
		k.queue.pop(e, soon)
		s := &k.steps[e.step()]
		p := s.process
		switch {
		case !s.live():
			k.release(s, e)
		case p.paused || p.root.paused:
			p.hold(e)
		case k.order != nil && k.order.postpone(k, e):
		default:
			fn := s.fn
			k.now, k.cause, k.running = e.at, s.cause, p.root
			k.release(s, e)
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
	for _, s := range k.stacks {
		s.stop()
	}
	k.stacks = nil
}

// schedule queues fn for the given time. An Orderer may put it off until latest.
func (k *Kernel) schedule(t Thread, at, latest time.Duration, fn func()) Timer {
	if k.free == 0 {
		k.addStep()
	}
	i := k.free - 1
	s := &k.steps[i]
	k.free = s.nextFree
	s.fn, s.process, s.life, s.cause = fn, t.process, t.life, k.cause
	// The tie-breaker depends on the scheduling process's own history alone, so
	// that steps of other processes do not disturb it. It leaves room above for
	// postponed steps.
	k.running.scheduled++
	id := scramble(k.salt ^ k.running.key + k.running.scheduled)
	k.queue.push(k.now, newEntry(at, uint32(id)>>1, i))
	if k.order != nil {
		k.order.scheduled(i, id, latest)
	}
	return Timer{kernel: k, step: i, serial: s.serial}
}

func (k *Kernel) addStep() {
	k.steps = append(k.steps, step{})
	k.free = int32(len(k.steps))
	if room := k.queue.rest.room(); len(k.steps) > room {
		k.queue.rest.resize(2 * room)
	}
}

func (k *Kernel) release(s *step, e entry) {
	s.serial++
	s.nextFree, k.free = k.free, e.step()+1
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
	return s.serial == t.serial && s.live()
}

// Stop cancels the step, and reports whether it was still to run.
func (t Timer) Stop() bool {
	if !t.Pending() {
		return false
	}
	t.kernel.steps[t.step].fn = nil
	return true
}
