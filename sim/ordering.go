package sim

import (
	"slices"
	"time"
)

// Orderer is a Chooser that also decides the order of steps, for systematic
// search. It should answer Between with lo. The kernel then offers to postpone
// each step past the next one, for as long as its latency's range allows.
type Orderer interface {
	Chooser
	// Postpone reports whether the step that is due should wait for the next.
	// again is true if that only prolongs a wait; there are finitely many such.
	Postpone(again bool) bool
	// Visit is told a fingerprint of the state after each step, and reports
	// whether the run should go on.
	//
	// Two runs have the same fingerprint if they differ only in the order of
	// steps that belong to different processes and emit no event. For that to
	// mean the same state, a step that changes what another process reads must
	// emit an event.
	Visit(state uint64) bool
}

// ordering is the kernel's book-keeping for an Orderer.
type ordering struct {
	orderer   Orderer
	windows   []window // parallel to Kernel.steps
	current   uint64   // identity of the running step
	histories uint64   // sum of every process's history
	shared    uint64   // hash of the histories at each step that emitted
	emitted   EventID
	abandoned bool
}

type window struct {
	id        uint64
	latest    time.Duration
	postponed bool
}

func newOrdering(orderer Orderer) *ordering { return &ordering{orderer: orderer} }

func (o *ordering) scheduled(i int32, id uint64, latest time.Duration) {
	if int(i) == len(o.windows) {
		o.windows = append(o.windows, window{})
	}
	o.windows[i] = window{id: id, latest: latest}
}

// postpone offers to move the popped entry e behind the next step that has not
// itself been postponed. Failing that, it offers to swap e with a postponed step
// that is next. A swap is never "again", or two steps could swap for ever.
func (o *ordering) postpone(k *Kernel, e entry) bool {
	w := &o.windows[e.step()]
	o.current = w.id
	punctual, next, queued := absent, absent, k.queue.rest.leaves()
	for _, q := range queued {
		if q.at > max(w.latest, e.at) || !k.steps[q.step()].live() {
			continue
		}
		if q.before(next) {
			next = q
		}
		if !o.windows[q.step()].postponed && q.before(punctual) {
			punctual = q
		}
	}
	switch {
	case punctual != absent && o.orderer.Postpone(w.postponed):
		next = punctual
	case next == punctual || !o.orderer.Postpone(false):
		return false
	}
	tie := next.tie()
	for slices.ContainsFunc(queued, func(q entry) bool { return q.at == next.at && q.tie() == tie }) {
		tie++
	}
	w.postponed = true
	k.queue.push(k.now, newEntry(next.at, tie, e.step()))
	return true
}

// picked makes a choice part of the running step's identity.
func (o *ordering) picked(choice int) { o.current = mix(o.current, uint64(choice)) }

func (o *ordering) ran(k *Kernel, e entry) {
	p := k.running.memory
	o.histories -= p.history
	p.history = mix(mix(p.history, o.current), uint64(e.at))
	o.histories += p.history
	if k.emitted != o.emitted {
		o.emitted, o.shared = k.emitted, mix(o.shared, o.histories)
	}
	var pending uint64
	for _, q := range k.queue.rest.leaves() {
		if q == absent {
			continue
		}
		w := o.windows[q.step()]
		place := mix(mix(w.id, uint64(q.at)), uint64(q.tie()))
		if w.postponed {
			place = scramble(place)
		}
		pending += place
	}
	o.abandoned = !o.orderer.Visit(mix(mix(o.shared, o.histories), pending))
}
