package compare

import (
	"time"

	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/sim"
)

const (
	// wide is the least range of a draw that can be pinned or steered.
	wide = podhistory.Wide
	// places is how many values such a draw can be given.
	places = 1 << 10
)

// attempt is the choices of one run of the models. It implements [sim.Chooser].
type attempt struct {
	// branches make the choices that are not pinned. They are in order, and the first is from 0s.
	branches []branch
	// pinned has, by their keys, the places of some choices in their ranges.
	pinned map[uint64]int
	// cut ends the run when the real one ended. Where work never ends, as in a crash loop, the
	// engines do not stop at the same time.
	cut bool
	// steered has it keep to the real run's course, by a helm that is set for the run.
	steered bool
	helm    helm

	// now is the time of the run's latest choice or event, and taken the index of its branch.
	now   time.Duration
	taken int
	// made lists the run's wide draws and its picks, in order.
	made []choice
}

// branch is a seed that takes over at some time.
type branch struct {
	from time.Duration
	seed sim.Seed
	// paced puts the narrow draws of each stream at one end of their range, which makes
	// some goroutines quick and others slow.
	paced bool
}

type choice struct {
	key uint64
	at  time.Duration
	// weight is how likely it is to be changed.
	weight time.Duration
	// ends is when a wait could have ended. It is zero for a pick.
	ends bounds
}

func (a *attempt) branch() branch {
	for a.taken+1 < len(a.branches) && a.branches[a.taken+1].from <= a.now {
		a.taken++
	}
	return a.branches[a.taken]
}

// Pick implements [sim.Chooser].
func (a *attempt) Pick(key uint64, n int) int {
	a.made = append(a.made, choice{key: key, at: a.now, weight: wide})
	if place, ok := a.pinned[key]; ok {
		return place * n / places
	}
	return a.branch().seed.Pick(key, n)
}

// Between implements [sim.Chooser].
func (a *attempt) Between(key uint64, lo, hi time.Duration) time.Duration {
	if hi-lo >= wide {
		a.made = append(a.made, choice{key, a.now, min(hi-lo, 5*time.Second), bounds{a.now + lo, a.now + hi}})
		if place, ok := a.pinned[key]; ok {
			return lo + (hi-lo)/(places-1)*time.Duration(place)
		}
		if wait, ok := a.helm.steer(key, lo, hi); ok {
			return wait
		}
	}
	b := a.branch()
	if b.paced && hi-lo < wide {
		return [...]time.Duration{lo, hi}[b.seed.Pick(key>>streamShift, 2)]
	}
	return b.seed.Between(key, lo, hi)
}

// timed is an attempt in a run, whose clock it reads before each choice.
type timed struct {
	*attempt
	clock func() time.Duration
}

// Pick implements [sim.Chooser].
func (t timed) Pick(key uint64, n int) int {
	t.now = t.clock()
	return t.attempt.Pick(key, n)
}

// Between implements [sim.Chooser].
func (t timed) Between(key uint64, lo, hi time.Duration) time.Duration {
	t.now = t.clock()
	return t.attempt.Between(key, lo, hi)
}

// until is an attempt that repeats this one up to a branch.
func (a *attempt) until(last branch) *attempt {
	t := last.from
	next := &attempt{cut: a.cut, steered: a.steered, pinned: map[uint64]int{}}
	for _, b := range a.branches {
		if b.from < t {
			next.branches = append(next.branches, b)
		}
	}
	next.branches = append(next.branches, last)
	for _, c := range a.made {
		if place, ok := a.pinned[c.key]; ok && c.at < t {
			next.pinned[c.key] = place
		}
	}
	return next
}
