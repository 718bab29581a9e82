package shrink

import (
	"time"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// A seed's draws shift when a step is dropped, so whether a candidate still has a rare race takes
// many runs to tell. Under a pace, each process is as slow at each thing every time. A race then
// comes with nearly every run or with none, and one run judges a candidate.

const (
	// Paces are tried until so many have failed, or mostPaces have been. Once one has, the
	// rest get as many tries again.
	wantedPaces = 3
	mostPaces   = 100
	// streamShift drops from a choice's key how often its stream has chosen before.
	streamShift = 24
)

// pace is a [sim.Chooser] that gives all the choices of a stream the same place in their ranges.
type pace sim.Seed

func (p pace) Pick(key uint64, n int) int { return sim.Seed(p).Pick(key>>streamShift, n) }

func (p pace) Between(key uint64, lo, hi time.Duration) time.Duration {
	if p%2 == 1 { // Some races need a whole range's difference.
		return [...]time.Duration{lo, hi}[p.Pick(key, 2)]
	}
	return sim.Seed(p).Between(key>>streamShift, lo, hi)
}

// findPaces lists some under which the best scenario fails.
func (s *shrinker) findPaces() (paces []pace) {
	limit := pace(mostPaces)
	for p, until := pace(0), s.spent+budget/8; p < limit && len(paces) < wantedPaces && s.spent < until; p++ {
		if s.shows(s.try(s.best, s.settings, p)) {
			paces, limit = append(paces, p), min(limit, 2*p+2*wantedPaces)
		}
	}
	return paces
}

// reduceAtPaces shrinks a copy, whose candidates must fail under every pace found. It has no result
// if no pace fails, or if what is left fails with no seed.
func (s shrinker) reduceAtPaces() (r Result, ok bool) {
	s.seen, s.paces = map[string]bool{}, s.findPaces()
	if len(s.paces) == 0 {
		return Result{}, false
	}
	s.reduce()
	r, hits := s.finish()
	return r, hits > 0
}

// failsAtPaces is fails under the paces.
func (s *shrinker) failsAtPaces(candidate *spec.Scenario) (warnings int, ok bool) {
	for _, p := range s.paces {
		a := s.try(candidate, s.settings, p)
		if !s.shows(a) {
			return 0, false
		}
		warnings = max(warnings, len(a.Warnings()))
	}
	return warnings, true
}
