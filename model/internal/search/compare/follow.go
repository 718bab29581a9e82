package compare

import (
	"time"

	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/sim"
)

// In a loop of restarts or replacements, each turn moves all that come after it. A run can then
// be like the real one only by keeping in step with it, so it is built from its start onwards.

const (
	// inStep is how far apart two times may be for the runs to count as together.
	inStep = Window / 2
	// attemptsPerLead is how many attempts must fail before the cause is sought further back.
	attemptsPerLead = 10
	// A parting is passed over after stubborn attempts, and the follower starts afresh after mostPassed of those.
	stubborn, mostPassed = 150, 4
)

// parting is where a run of the models first leaves the real one.
type parting struct {
	at time.Duration
	// gap is how far apart they are there: Never if one lacks what the other has.
	gap time.Duration
}

func (p parting) before(other parting) bool {
	return p.at < other.at || (p.at == other.at && p.gap > other.gap)
}

// follower is a [guide] that puts off the parting, a little at a time.
type follower struct {
	dice
	actual *view
	// landmarks, which is set for every other start, has it keep in step with those too.
	landmarks bool
	// furthest is the attempt that parts latest, and seen its view.
	furthest *attempt
	seen     *view
	parts    parting
	// failed counts the attempts since one went further.
	failed int
	// passed counts the partings that have been given up on, the last of which was at since.
	passed int
	since  time.Duration
}

func (f *follower) next([]facet) *attempt {
	if f.furthest == nil {
		return f.fresh(true)
	}
	return f.vary(f.furthest, f.parts.at, leads[f.roll(min(1+f.failed/attemptsPerLead, len(leads)))])
}

func (f *follower) learn(a *attempt, model *view, _ []facet) {
	parts := f.parting(model)
	f.failed++
	if f.furthest == nil || parts.at > f.parts.at+inStep || parts.gap < f.parts.gap-inStep && parts.at == f.parts.at {
		f.failed = 0
	}
	if f.furthest == nil || !parts.before(f.parts) {
		f.furthest, f.seen, f.parts = a, model, parts
	}
	if f.failed > stubborn {
		f.failed, f.passed, f.since = 0, f.passed+1, f.parts.at+inStep
		f.parts = f.parting(f.seen)
	}
	if f.passed > mostPassed || (f.parts.at == sim.Never && f.failed > attemptsPerLead) {
		f.furthest, f.passed, f.since, f.landmarks = nil, 0, 0, !f.landmarks
	}
}

func (f *follower) parting(model *view) parting {
	first := parting{at: sim.Never}
	meet := func(p parting) {
		if p.at >= f.since && p.before(first) {
			first = p
		}
	}
	follow := func(a, b []podhistory.Entry) {
		for i, j := range pair(a, b) {
			if j >= 0 && gap(a[i], b[j]) > inStep {
				meet(parting{min(a[i].At, b[j].At), gap(a[i], b[j])})
			}
		}
	}
	if f.landmarks {
		follow(f.actual.landmarks, model.landmarks)
	}
	for _, s := range subjects(f.actual.lives, model.lives) {
		a, b := f.actual.lives[s], model.lives[s]
		follow(a, b)
		for _, e := range append(lacking(a, b, model.end), lacking(b, a, f.actual.end)...) {
			meet(parting{e.At, sim.Never})
		}
	}
	return first
}
