package compare

import (
	"maps"
	"slices"
	"time"

	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/sim"
)

// streamShift drops from a choice's key how often its stream has chosen before.
const streamShift = 24

// leads are how long before a difference its cause is sought.
var leads = []time.Duration{3 * time.Second, 15 * time.Second, time.Minute, 2 * time.Minute, time.Hour}

// dice makes attempts. Every draw stays in its range: each is a run that the models allow.
type dice struct {
	seed sim.Seed
	// entries is what happened in the real run.
	entries []podhistory.Entry
	// runs counts the attempts, and rolls its own choices.
	runs, rolls uint64
}

func (d *dice) roll(n int) int {
	d.rolls++
	return d.seed.Pick(d.rolls, n)
}

func (d *dice) nextSeed() sim.Seed {
	d.runs++
	return d.seed + sim.Seed(d.runs-1)
}

// fresh is an attempt that repeats no other.
func (d *dice) fresh(cut bool) *attempt {
	return &attempt{branches: []branch{{seed: d.nextSeed()}}, cut: cut, steered: d.roll(4) > 0}
}

// vary repeats an attempt up to some time in the lead before end, or but for a few draws of then.
func (d *dice) vary(from *attempt, end, lead time.Duration) (a *attempt) {
	seed := d.nextSeed()
	end = min(end, from.now)
	start := max(end-lead, 0)
	suspects := slices.DeleteFunc(slices.Clone(from.made), func(c choice) bool { return c.at < start || c.at > end+Window })
	if len(suspects) == 0 || d.roll(2) == 0 {
		a = from.until(branch{from: start + (end-start)*time.Duration(d.roll(places))/places, seed: seed, paced: d.roll(4) == 0})
	} else {
		a = &attempt{branches: from.branches, steered: from.steered, pinned: map[uint64]int{}}
		maps.Copy(a.pinned, from.pinned)
		for more := true; more; more = d.roll(2) == 0 {
			if d.roll(3) > 0 || !d.aim(a, from.made, bounds{start, end + Window}) {
				d.change(a, suspects)
			}
		}
	}
	a.cut = from.cut != (d.roll(8) == 0)
	return a
}

// change pins one of the choices, or all of its stream, often to an end of the range.
func (d *dice) change(a *attempt, made []choice) {
	key, place := d.weighted(made), min(max(d.roll(places*3/2)-places/4, 0), places-1)
	a.pinned[key] = place
	if d.roll(3) > 0 {
		return
	}
	for _, c := range made {
		if c.key>>streamShift == key>>streamShift {
			a.pinned[c.key] = place
		}
	}
}

// aim pins a long wait so that it ends just before something that really happened within some time.
// A timer's phase is seldom met by chance. It reports whether there was such a wait.
func (d *dice) aim(a *attempt, made []choice, within bounds) bool {
	marks := slices.DeleteFunc(slices.Clone(d.entries), func(e podhistory.Entry) bool { return !within.holds(e.At, 0) })
	if len(marks) == 0 {
		return false
	}
	target := marks[d.roll(len(marks))].At - Window>>d.roll(5)*time.Duration(d.roll(places))/places
	waits := slices.DeleteFunc(slices.Clone(made), func(c choice) bool { return c.ends.high-c.ends.low < Window || !c.ends.holds(target, 0) })
	if len(waits) == 0 {
		return false
	}
	c := waits[d.roll(len(waits))]
	a.pinned[c.key] = int((target - c.ends.low) / ((c.ends.high - c.ends.low) / (places - 1)))
	return true
}

func (d *dice) weighted(made []choice) uint64 {
	var total time.Duration
	for _, c := range made {
		total += c.weight
	}
	d.rolls++
	left := d.seed.Between(d.rolls, 0, total-1)
	for ; left >= made[0].weight; made = made[1:] {
		left -= made[0].weight
	}
	return made[0].key
}
