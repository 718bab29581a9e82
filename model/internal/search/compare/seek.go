package compare

import (
	"maps"
	"math"
	"slices"
	"time"

	"example.com/simrun/sim"
)

// A real run may rest on several draws at once, such as the back-offs of three reflectors,
// and seeds alone seldom meet it. So most later runs of the models repeat the nearest so far,
// up to some time or but for a few draws. Every draw stays in its range: each is a run that
// the models allow.

const (
	// unguided is how many runs take nothing but a seed, before any is guided.
	unguided = 100
	// patience is how many runs may come no nearer before the search starts from elsewhere.
	patience = 400
	// urgency is the weight of an open facet, beside all else that differs.
	urgency = 20
	// streamShift drops from a choice's key how often its stream has chosen before.
	streamShift = 24
)

// leads are how long before a difference its cause is sought.
var leads = []time.Duration{3 * time.Second, 15 * time.Second, time.Minute, 2 * time.Minute, time.Hour}

// seeker proposes the runs among which a real one is sought.
type seeker struct {
	seed   sim.Seed
	actual *view
	// runs counts the attempts, and rolls its own choices.
	runs, rolls uint64
	// nearest is the attempt that came nearest to the real run, and gained when one last came nearer.
	nearest *attempt
	// seen is the view of that attempt, and distance how far it is from the real run as a whole.
	seen     *view
	distance float64
	gained   uint64
	// whole is set in every other stretch of the search, which then goes by the distance alone.
	// The open facets can hold it to runs that are like the real one by accident.
	whole bool
}

func (s *seeker) roll(n int) int {
	s.rolls++
	return s.seed.Pick(s.rolls, n)
}

// next proposes a run that may account for one of the open facets.
func (s *seeker) next(open []facet) *attempt {
	seed, run := s.seed+sim.Seed(s.runs), s.runs
	s.runs++
	if run < unguided || s.nearest == nil || s.roll(4) == 0 {
		return &attempt{branches: []branch{{seed: seed}}, cut: run%2 == 1}
	}
	from := s.nearest
	end := min(open[s.roll(len(open))].when(), from.now)
	start := max(end-leads[s.roll(len(leads))], 0)
	suspects := slices.DeleteFunc(slices.Clone(from.made), func(c choice) bool { return c.at < start || c.at > end+Window })
	var a *attempt
	if len(suspects) == 0 || s.roll(2) == 0 {
		a = from.until(branch{from: start + (end-start)*time.Duration(s.roll(places))/places, seed: seed, paced: s.roll(4) == 0})
	} else {
		a = &attempt{branches: from.branches, pinned: map[uint64]int{}}
		maps.Copy(a.pinned, from.pinned)
		for more := true; more; more = s.roll(2) == 0 {
			s.change(a, suspects)
		}
	}
	a.cut = from.cut != (s.roll(8) == 0)
	return a
}

// change pins one of the choices, or all of its stream, often to an end of the range.
func (s *seeker) change(a *attempt, made []choice) {
	key, place := s.weighted(made), min(max(s.roll(places*3/2)-places/4, 0), places-1)
	a.pinned[key] = place
	if s.roll(3) > 0 {
		return
	}
	for _, c := range made {
		if c.key>>streamShift == key>>streamShift {
			a.pinned[c.key] = place
		}
	}
}

func (s *seeker) weighted(made []choice) uint64 {
	var total time.Duration
	for _, c := range made {
		total += c.weight
	}
	s.rolls++
	left := s.seed.Between(s.rolls, 0, total-1)
	for ; left >= made[0].weight; made = made[1:] {
		left -= made[0].weight
	}
	return made[0].key
}

// learn takes in the view of an attempt. What it lacks of the open facets counts for most.
func (s *seeker) learn(a *attempt, model *view, open []facet) {
	distance := s.actual.distance(model)
	gain := math.Inf(1)
	if s.nearest != nil {
		gain = s.distance - distance
	}
	if s.nearest != nil && !s.whole {
		for _, f := range open {
			gain += urgency * (f.shortfall(s.seen) - f.shortfall(model))
		}
	}
	if gain > 1 {
		s.gained = s.runs
	}
	if gain >= 0 {
		s.nearest, s.seen, s.distance = a, model, distance
	}
	if s.runs-s.gained > patience {
		s.nearest, s.whole = nil, !s.whole
	}
}
