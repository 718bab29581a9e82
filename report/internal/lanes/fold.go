package lanes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/simrun/report/internal/words"
	"example.com/simrun/sim"
)

// Told is the number of a board's stories that are given lanes.
const Told = 3

// part is the reason for showing a lane. Its value is the weight of the first
// lane to play it. Later ones weigh ever less, so no crowd hides all the others.
type part float64

const (
	idle      part = 0
	routine   part = 10 // a component that has events, but never changes state
	bystander part = 25 // an unharmed subject or input of a story's component
	changing  part = 40
	working   part = 50 // a component that writes or decides
	victim    part = 70 // of a finding that was folded
	faulted   part = 90
	wiring    part = 100 // an input or gate, in use, of a story's component
	starring  part = 1e9

	halfLife = 4 // the number of lanes after which a part's weight has halved
)

// cast holds the names that the stories of some boards mention.
type cast struct{ stars, groups, victims map[string]bool }

func newCast() cast { return cast{map[string]bool{}, map[string]bool{}, map[string]bool{}} }

func (c cast) add(b *Board) {
	for i, s := range b.Stories {
		for _, e := range s.Like {
			c.victims[e.Object] = true
		}
		if i >= Told {
			c.victims[s.Event.Object] = true
			continue
		}
		c.stars[s.Event.Object], c.stars[s.Event.Actor] = true, true
		c.groups[b.Of(s.Event).Group()] = true
		for _, e := range append([]sim.Event{s.Event}, s.Steps...) {
			c.stars[b.Of(e).Name] = true
		}
	}
}

func (b *Board) part(l *Lane, c cast) part {
	inStory := c.groups[l.Group()]
	switch {
	case c.stars[l.object()]:
		return starring
	case inStory && (l.Role == sim.Input || l.Role == sim.Gate) && l.changes():
		return wiring
	case len(l.Windows) > 0:
		return faulted
	case c.victims[l.object()]:
		return victim
	case l.Role == sim.Component && b.works(l):
		return working
	case l.changes():
		return changing
	case inStory && (len(l.States) > 0 || len(l.Events) > 0):
		return bystander
	case l.Role == sim.Component && len(l.Events) > 0:
		return routine
	default:
		return idle
	}
}

func (l *Lane) changes() bool { return len(l.States) > 0 && l.States[len(l.States)-1].At > 0 }

func (b *Board) works(l *Lane) bool {
	return slices.ContainsFunc(l.Events, func(id sim.EventID) bool {
		return Notable(b.Trace.Event(id).Kind)
	})
}

func (b *Board) weigh(c cast) {
	players := map[part]float64{}
	for _, l := range b.Lanes {
		p := b.part(l, c)
		l.weight = float64(p) * halfLife / (halfLife + players[p])
		players[p]++
	}
	// A board's own stories come before those of the boards beside it.
	for _, s := range b.Stories[:min(len(b.Stories), Told)] {
		for _, e := range append([]sim.Event{s.Event}, s.Steps...) {
			b.Of(e).weight = 2 * float64(starring)
		}
	}
}

// Ranked returns the lanes, starting with the one that matters most.
func (b *Board) Ranked() []*Lane {
	ranked := slices.Clone(b.Lanes)
	slices.SortStableFunc(ranked, func(a, b *Lane) int { return cmp.Compare(b.weight, a.weight) })
	return ranked
}

// Pick splits the lanes into about limit to show and the rest, both from top to
// bottom. The board's stories get their lanes whatever the limit. Idle lanes are
// shown only on a board that has no others.
func (b *Board) Pick(limit int) (shown, folded []*Lane) {
	ranked := b.Ranked()
	n := 0
	for n < len(ranked) && (n < limit || ranked[n].weight > float64(starring)) {
		if ranked[n].weight == 0 && ranked[0].weight > 0 {
			break
		}
		n++
	}
	shown, folded = ranked[:n:n], ranked[n:]
	slices.SortFunc(shown, byPosition)
	slices.SortFunc(folded, byPosition)
	return shown, folded
}

// rankCurves puts first the curves that a story names, then those that move.
func (b *Board) rankCurves(c cast) {
	rank := func(curve Curve) int {
		switch {
		case c.stars[curve.Name] || c.victims[curve.Name]:
			return 0
		case curve.Moves():
			return 1
		default:
			return 2
		}
	}
	slices.SortStableFunc(b.Curves, func(a, b Curve) int { return rank(a) - rank(b) })
}

// Moves reports whether the curve has any sample after the start.
func (c Curve) Moves() bool { return c.Samples[len(c.Samples)-1].At > 0 }

// Describe counts lanes by what they are: "48 pods, 3 components and 7 feeds".
func Describe(lanes []*Lane) string {
	const kindsNamed = 5
	counts := map[string]int{}
	for _, l := range lanes {
		counts[l.noun()]++
	}
	nouns := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	var parts []string
	rest := len(lanes)
	for _, noun := range nouns[:min(len(nouns), kindsNamed)] {
		parts = append(parts, words.Count(counts[noun], noun))
		rest -= counts[noun]
	}
	if rest > 0 {
		parts = append(parts, words.Count(rest, "other"))
	}
	return words.List(parts, "and")
}

func (l *Lane) noun() string {
	switch kind, _, _ := strings.Cut(l.Name, "/"); {
	case l.Role == sim.Input:
		return "feed"
	case l.Role == sim.Gate:
		return "gate"
	case slices.Contains([]string{"pod", "service", "kubelet", "operator"}, kind):
		return kind
	case l.Role == sim.Component:
		return "component"
	default:
		return "object"
	}
}
