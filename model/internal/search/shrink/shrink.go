// Package shrink reduces a scenario that breaks an invariant to the least one
// that breaks it for the same reason.
package shrink

import (
	"context"
	"slices"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	// budget caps the work of one shrink, in the units of cluster.Outcome.Cost.
	budget = 4_000_000

	// A rate of failure is measured until it has this many hits, or maxSeeds tries.
	rateHits = 6
	maxSeeds = 400
	// A candidate must fail twice within the seeds that should give four failures.
	neededHits, expectedHits = 2, 4
	maxTries                 = 80
	// A shrunk file has enough runs to expect this many failures with any seed.
	safeHits = 12
	minRuns  = 20

	// On a slow engine, a scenario that fails this many times out of as many counts as sure
	// to. Its candidates must then fail every time too, and its file gets sureRuns.
	sureHits, sureRuns = 3, 5
)

// Case is a run that failed.
type Case struct {
	Scenario *spec.Scenario
	Variant  spec.Variant
	Seed     uint64
	Reason   Reason
	// Reader is the options with which the scenario was read.
	Reader []spec.Option
	// Slow says that runs take long, as they do on the real engine.
	Slow bool
}

// Result is a shrunk scenario. It has one variant, which checks only the broken
// invariant and expects no violation.
type Result struct {
	Scenario *spec.Scenario
	// Seed is one with which it fails.
	Seed uint64
	// tries is how many runs it takes to fail about four times, and paces some under which it fails.
	tries int
	paces []pace
}

// Trials has the choices of enough runs to tell whether a change prevents the failure. Those
// that are likeliest to fail come first.
func (r Result) Trials() (trials []sim.Chooser) {
	for _, p := range r.paces {
		trials = append(trials, p)
	}
	for i := range uint64(min(2*r.tries, maxTries)) {
		trials = append(trials, sim.Seed(r.Seed+i))
	}
	return trials
}

type shrinker struct {
	Case
	// ctx outlasts an interruption, and interrupted tells of one.
	ctx         context.Context
	interrupted func() bool
	// slow is set if a run takes so long that each one saved matters.
	slow     bool
	engine   cluster.Engine
	settings spec.Settings
	// best fails with Case.Seed.
	best, calibrated *spec.Scenario
	// tries is how many seeds a candidate gets, and need how many must fail.
	tries, need int
	// paces, unless nil, take the place of those seeds.
	paces    []pace
	warnings int
	controls []control
	spent    int64
	seen     map[string]bool
}

// Shrink returns the smallest scenario that it finds: the best so far, if ctx
// ends. ok is false if the run does not fail again.
func Shrink(ctx context.Context, engine cluster.Engine, c Case) (r Result, ok bool) {
	start := *c.Scenario
	start.Base = spec.Variant{Name: "default", Era: c.Variant.Era, Overrides: c.Variant.Overrides, Checks: []spec.Invariant{c.Reason.Invariant}}
	start.Variants, start.Seed, start.Runs, start.Choices, start.Notes = []spec.Variant{start.Base}, c.Seed, 1, nil, nil
	// The replay and the count of runs are owed even after an interruption.
	s := &shrinker{Case: c, ctx: context.WithoutCancel(ctx), engine: engine, settings: c.Variant.Settings(), best: &start, seen: map[string]bool{string(spec.Marshal(&start)): true}}
	s.interrupted, s.slow = func() bool { return ctx.Err() != nil }, c.Slow || cluster.NameOf(engine) == cluster.Real
	replay := s.try(s.best, s.settings, sim.Seed(c.Seed))
	if !replay.Has(c.Reason) {
		return Result{}, false
	}
	s.warnings = len(replay.Warnings())
	if ctx.Err() != nil {
		return Result{Scenario: s.best, tries: 1, Seed: s.Seed}, true
	}
	s.findControls()
	if s.slow {
		s.calibrate()
		cutAftermath(s, replay)
	}
	if _, modelled := engine.(cluster.Models); modelled && c.Reason.Invariant != spec.Expectation {
		s.tries, s.need = 1, 1 // Until the cut, a run is the same.
		cutAftermath(s, replay)
		if r, ok := s.reduceAtPaces(); ok {
			return r, true
		}
	}
	s.reduce()
	r, _ = s.finish()
	return r, true
}

func (s *shrinker) reduce() {
	for progress := true; progress && !s.interrupted(); {
		progress = false
		for _, pass := range passes {
			before := s.best
			if !s.interrupted() {
				s.calibrate()
				pass(s)
			}
			progress = progress || s.best != before
		}
	}
}

func (s *shrinker) try(scenario *spec.Scenario, settings spec.Settings, chooser sim.Chooser) Attempt {
	a := Try(s.ctx, s.engine, scenario, cluster.Options{Settings: settings, Checks: scenario.Base.Checks, Chooser: chooser})
	s.spent += a.Cost()
	return a
}

// shows reports whether a run failed for the reason, and gained no warning.
func (s *shrinker) shows(a Attempt) bool { return a.Has(s.Reason) && len(a.Warnings()) <= s.warnings }

// rate counts the failures of the best scenario over seeds from first on, and gives the last that failed.
func (s *shrinker) rate(first uint64) (hits, tries int, failed uint64) {
	for limit := s.spent + budget/8; hits < rateHits && tries < maxSeeds && s.spent < limit && !s.sure(hits, tries) && !s.hurried(); tries++ {
		seed := first + uint64(tries)
		if s.try(s.best, s.settings, sim.Seed(seed)).Has(s.Reason) {
			hits, failed = hits+1, seed
		}
	}
	return hits, tries, failed
}

func (s *shrinker) sure(hits, tries int) bool { return s.slow && hits == tries && hits >= sureHits }

// hurried reports whether the user is waiting after an interruption, and runs take long.
func (s *shrinker) hurried() bool { return s.slow && s.interrupted() }

// calibrate sets the bar for candidates, so that shrinking does not trade a
// likely failure for a freak one.
func (s *shrinker) calibrate() {
	if s.calibrated == s.best || s.spent > budget || s.paces != nil {
		return
	}
	s.calibrated = s.best
	hits, tries, _ := s.rate(s.Seed)
	s.tries, s.need = min(expectedHits*tries/max(hits, 1), maxTries), neededHits
	if hits < rateHits {
		s.need = 1
	}
	if s.sure(hits, tries) {
		s.tries, s.need = neededHits, neededHits
	}
}

// attempt makes a changed copy of the best scenario the new best, if it is valid,
// still fails for the same reason, and gains no warning. The copy's slices are
// its own, but their elements are shared.
func (s *shrinker) attempt(change func(*spec.Scenario)) bool {
	if s.spent > budget || s.hurried() {
		return false
	}
	candidate := *s.best
	candidate.Nodes, candidate.Objects = slices.Clone(candidate.Nodes), slices.Clone(candidate.Objects)
	candidate.Images, candidate.Steps = slices.Clone(candidate.Images), slices.Clone(candidate.Steps)
	change(&candidate)
	if len(candidate.Nodes) == 0 && len(s.best.Nodes) > 0 {
		return false // a cluster with no node is smaller, but no easier to understand
	}
	text := spec.Marshal(&candidate)
	s.spent += int64(len(text))
	if s.seen[string(text)] {
		return false
	}
	s.seen[string(text)] = true
	parsed, err := spec.Parse("shrunk.yaml", text, s.Reader...)
	if err != nil {
		return false
	}
	for i, step := range candidate.Steps {
		parsed.Steps[i].Line = step.Line // findings cite the user's file
	}
	seed, warnings, fails := s.fails(parsed)
	if !fails || !s.controlsPass(parsed) {
		return false
	}
	s.best, s.Seed, s.warnings = parsed, seed, warnings
	return true
}

// fails tries a candidate, and describes its first failing run.
func (s *shrinker) fails(candidate *spec.Scenario) (first uint64, warnings int, ok bool) {
	if s.paces != nil {
		warnings, ok = s.failsAtPaces(candidate)
		return s.Seed, warnings, ok
	}
	hits := 0
	for i := 0; s.tries-i >= s.need-hits && hits < s.need && s.spent <= budget && !s.hurried(); i++ {
		seed := s.Seed + uint64(i)
		a := s.try(candidate, s.settings, sim.Seed(seed))
		if !s.shows(a) {
			continue
		}
		hits++
		if hits == 1 {
			first, warnings = seed, len(a.Warnings())
		}
	}
	return first, warnings, hits >= s.need
}

// finish gives the best scenario enough runs to fail whatever its seed.
func (s *shrinker) finish() (r Result, hits int) {
	final := *s.best
	hits, tries, failed := s.rate(1)
	if s.paces != nil {
		s.Seed = failed
	}
	if s.hurried() {
		final.Seed, final.Runs = s.Seed, 1
		return Result{Scenario: &final, tries: 1, Seed: s.Seed}, hits
	}
	final.Seed = 1
	if hits == 0 {
		final.Seed = s.Seed
	}
	final.Runs = roundUp(max(safeHits*tries/max(hits, 1), minRuns))
	if s.sure(hits, tries) {
		final.Runs = sureRuns
	}
	return Result{Scenario: &final, paces: s.paces, tries: expectedHits * tries / max(hits, 1), Seed: s.Seed}, hits
}

// roundUp returns the next of 1, 2, 5, 10, 20 and so on.
func roundUp(n int) int {
	for scale := 1; ; scale *= 10 {
		for _, digit := range [...]int{1, 2, 5} {
			if digit*scale >= n {
				return digit * scale
			}
		}
	}
}
