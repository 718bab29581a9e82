package compare

import (
	"maps"
	"time"

	"example.com/simrun/sim"
)

// A real run may rest on several draws at once, such as the back-offs of three reflectors,
// and seeds alone seldom meet it. So most later runs of the models repeat the nearest so far
// with a few draws changed. Every draw stays in its range: each is a run that the models allow.

const (
	// unguided is how many runs take nothing but a seed, before any is guided.
	unguided = 100
	// patience is how many runs may come no nearer before the search starts from elsewhere.
	patience = 400
	// wide is the least range of a draw that is changed by itself.
	wide = 100 * time.Millisecond
	// places is how many values such a draw can be given.
	places = 1 << 10
	// streamShift drops from a choice's key how often its stream has chosen before.
	streamShift = 24
)

// attempt is the choices of one run of the models. It implements [sim.Chooser].
type attempt struct {
	// coarse makes the wide draws that are not pinned, and fine the narrow ones.
	coarse, fine sim.Seed
	// picks makes the choices between options that are not pinned.
	picks sim.Seed
	// pinned has, by their keys, the places of some choices in their ranges.
	pinned map[uint64]int
	// cut ends the run when the real one ended. Where work never ends, as in a crash loop, the
	// engines do not stop at the same time.
	cut bool
	// made lists the run's wide draws and its picks.
	made []choice
}

type choice struct {
	key uint64
	// weight is how likely it is to be changed.
	weight time.Duration
}

// Pick implements [sim.Chooser].
func (a *attempt) Pick(key uint64, n int) int {
	a.made = append(a.made, choice{key, wide})
	if place, ok := a.pinned[key]; ok {
		return place * n / places
	}
	return a.picks.Pick(key, n)
}

// Between implements [sim.Chooser].
func (a *attempt) Between(key uint64, lo, hi time.Duration) time.Duration {
	if hi-lo < wide {
		return a.fine.Between(key, lo, hi)
	}
	a.made = append(a.made, choice{key, min(hi-lo, 10*time.Second)})
	if place, ok := a.pinned[key]; ok {
		return lo + (hi-lo)/(places-1)*time.Duration(place)
	}
	return a.coarse.Between(key, lo, hi)
}

// seeker proposes the runs among which a real one is sought.
type seeker struct {
	seed sim.Seed
	// runs counts the attempts, and rolls its own choices.
	runs, rolls uint64
	// nearest is the attempt that came nearest to the real run, and gained when one last came nearer.
	nearest  *attempt
	distance float64
	gained   uint64
}

func (s *seeker) roll(n int) int {
	s.rolls++
	return s.seed.Pick(s.rolls, n)
}

func (s *seeker) next() *attempt {
	seed, run := s.seed+sim.Seed(s.runs), s.runs
	s.runs++
	if run < unguided || s.nearest == nil || s.roll(4) == 0 {
		return &attempt{coarse: seed, fine: seed, picks: seed, cut: run%2 == 1}
	}
	from := s.nearest
	a := &attempt{coarse: from.coarse, fine: from.fine, picks: from.picks, cut: from.cut != (s.roll(8) == 0), pinned: map[uint64]int{}}
	maps.Copy(a.pinned, from.pinned)
	if s.roll(2) == 0 {
		a.fine = seed
	}
	if s.roll(8) == 0 {
		a.picks = seed
	}
	for more := len(from.made) > 0; more; more = s.roll(2) == 0 {
		s.change(a, from.made)
	}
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

// learn takes in how far an attempt was from the real run.
func (s *seeker) learn(a *attempt, distance float64) {
	if s.nearest == nil || distance < s.distance-1 {
		s.gained = s.runs
	}
	if s.nearest == nil || distance <= s.distance {
		s.nearest, s.distance = a, distance
	}
	if s.runs-s.gained > patience {
		s.nearest = nil
	}
}
