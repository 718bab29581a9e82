package lanes

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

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
	plumbing  part = 8  // an input or gate that changes, outside any story
	host      part = 20 // a component whose subjects change, or that has only events
	bystander part = 25 // an unharmed subject of a story's component
	changing  part = 40
	working   part = 50  // a component that writes
	victim    part = 70  // of a finding that was folded
	faulted   part = 90  // one of the first few lanes that a fault covers
	wiring    part = 100 // an input or gate, in use, of a story's component
	owned     part = 200 // a pod of the workload that the board is about
	starring  part = 1e9

	examples = 2 // the number of lanes that stand for one fault, or for the bystanders
	halfLife = 4 // the number of lanes after which a part's weight has halved
)

// cast holds the names that the stories of some boards mention.
type cast struct {
	stars, groups, victims, culprits map[string]bool
	focus                            time.Duration // of the first story
	about                            workload
}

func newCast() *cast {
	return &cast{stars: map[string]bool{}, groups: map[string]bool{}, victims: map[string]bool{}, culprits: map[string]bool{}}
}

// Mentions reports whether a story, here or on a board beside it, names an actor or object.
func (b *Board) Mentions(name string) bool {
	return b.cast.stars[name] || b.cast.victims[name] || b.cast.culprits[name]
}

func (c *cast) add(b *Board) {
	for i, s := range b.Stories {
		c.focus = cmp.Or(c.focus, s.Event.At)
		for _, e := range s.Like {
			c.victims[e.Object], c.culprits[e.Actor] = true, true
		}
		if i >= Told {
			c.victims[s.Event.Object], c.culprits[s.Event.Actor] = true, true
			continue
		}
		c.stars[s.Event.Object], c.stars[s.Event.Actor] = true, true
		c.groups[b.Of(s.Event).Group()] = true
		for _, e := range append([]sim.Event{s.Event}, s.Steps...) {
			c.stars[b.Of(e).Name] = true
		}
	}
}

func (b *Board) part(l *Lane, isHost, isExample bool) part {
	c := b.cast
	inStory, isWire := c.groups[l.Group()], l.Role == sim.Input || l.Role == sim.Gate
	switch {
	case c.stars[l.object()]:
		return starring
	case c.about.covers(l.object()):
		return owned
	case isWire && inStory && l.changes():
		return wiring
	case isExample:
		return faulted
	case c.victims[l.object()]:
		return victim
	case l.Role == sim.Component && b.works(l):
		return working
	case isWire && l.changes():
		return plumbing
	case l.changes():
		return changing
	case l.Role == sim.Subject && inStory:
		return bystander
	case isHost, l.Role == sim.Component && len(l.States) == 0 && len(l.Events) > 0:
		return host
	default:
		return idle
	}
}

const never = time.Duration(math.MaxInt64)

func (l *Lane) firstChange() time.Duration {
	if i := slices.IndexFunc(l.States, func(s sim.State) bool { return s.At > 0 }); i >= 0 {
		return l.States[i].At
	}
	return never
}

func (l *Lane) changes() bool { return l.firstChange() != never }

func (b *Board) works(l *Lane) bool {
	return slices.ContainsFunc(l.Events, func(id sim.EventID) bool { return Notable(b.Trace.Event(id).Kind) })
}

// weigh hands out the parts in the order in which the lanes first change.
func (b *Board) weigh() {
	hosts := map[string]bool{}
	for _, l := range b.Lanes {
		if l.Role == sim.Subject && l.changes() {
			hosts[l.Parent] = true
		}
	}
	queue := slices.Clone(b.Lanes)
	slices.SortStableFunc(queue, func(a, b *Lane) int { return cmp.Compare(a.firstChange(), b.firstChange()) })
	players, covered := map[part]float64{}, map[sim.EventID]int{}
	for _, l := range queue {
		isExample := false
		for _, w := range l.Windows {
			covered[w.Event]++
			isExample = isExample || covered[w.Event] <= examples
		}
		p := b.part(l, hosts[l.Name], isExample)
		if p == bystander && players[p] >= examples {
			p = idle
		}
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
func (b *Board) rankCurves() {
	rank := func(curve Curve) int {
		switch {
		case b.cast.about.covers(curve.Name):
			return -1
		case b.Mentions(curve.Name):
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
