// Package lanes sorts a trace into the rows of a timeline, and decides which of
// them matter.
package lanes

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"example.com/simrun/report/internal/story"
	"example.com/simrun/sim"
)

// Lane is a row of a timeline, with all that is drawn on it.
type Lane struct {
	sim.Lane
	States  []sim.State
	Windows []sim.Window
	Events  []sim.EventID

	position int     // from the top
	weight   float64 // how much it matters; zero if nothing happens on it
}

// Curve is the samples of one series.
type Curve struct {
	Name    string
	Samples []sim.Sample
}

// Board is a trace sorted into lanes.
type Board struct {
	Trace   *sim.Trace
	Stories []story.Story
	// Lanes run from top to bottom.
	Lanes []*Lane
	// Everywhere holds the windows that cover every lane.
	Everywhere []sim.Window
	// Curves start with the one that matters most.
	Curves []Curve
	// End is the trace's end, or its last event if that is later.
	End time.Duration
	// Focus is the moment of the first finding, here or else on a board beside it.
	Focus time.Duration

	cast     *cast
	declared map[string]*Lane // by the trace
	implied  map[string]*Lane // by an event, a state or a window
	// instances has the declared lanes of each object, by its name.
	instances map[string][]*Lane
}

// Arrange makes a board of each trace, or nil for a nil trace. A lane that tells
// a story on one board matters on all, so that they can be compared.
func Arrange(traces ...*sim.Trace) []*Board { return ArrangeAround("", traces...) }

// ArrangeAround is like [Arrange], but favours the stories, pods and curve of a workload.
func ArrangeAround(about string, traces ...*sim.Trace) []*Board {
	boards := make([]*Board, len(traces))
	cast := newCast()
	cast.about = workload(about)
	for i, t := range traces {
		if t != nil {
			boards[i] = sortOut(t)
			boards[i].Stories = cast.about.lead(t, boards[i].Stories)
			cast.add(boards[i])
		}
	}
	for _, b := range boards {
		if b != nil {
			b.cast, b.Focus = cast, cast.focus
			if len(b.Stories) > 0 {
				b.Focus = b.Stories[0].Event.At
			}
			b.weigh()
			b.rankCurves()
		}
	}
	return boards
}

func sortOut(t *sim.Trace) *Board {
	b := &Board{
		Trace: t, Stories: story.All(t), End: max(t.End, time.Millisecond),
		declared: make(map[string]*Lane, len(t.Lanes)), implied: map[string]*Lane{}, instances: map[string][]*Lane{},
	}
	for _, lane := range t.Lanes {
		if b.declared[lane.Name] == nil {
			l := &Lane{Lane: lane}
			b.Lanes, b.declared[l.Name] = append(b.Lanes, l), l
			b.instances[l.object()] = append(b.instances[l.object()], l)
		}
	}
	for _, s := range t.States {
		b.named(s.Lane).enter(s)
	}
	for _, e := range t.Events {
		lane := b.Of(e)
		lane.Events = append(lane.Events, e.ID)
		b.End = max(b.End, e.At)
	}
	for _, w := range t.Windows {
		w.To = min(w.To, b.End)
		if w.Lane == "" {
			b.Everywhere = append(b.Everywhere, w)
		} else {
			lane := b.named(w.Lane)
			lane.Windows = append(lane.Windows, w)
		}
	}
	b.gatherCurves()
	b.stack()
	return b
}

// Of returns the lane of one of the trace's events, by the rule of [sim.Lane]. Of an
// object's several lanes, it takes the last that has a bar at the time, or else the first.
func (b *Board) Of(e sim.Event) *Lane {
	var found *Lane
	for _, l := range b.instances[e.Object] {
		if (l.Parent == e.Actor || b.declared[e.Actor] == nil) && (found == nil || l.present(e.At)) {
			found = l
		}
	}
	if found != nil {
		return found
	}
	return b.named(e.Actor)
}

// Instances returns the lanes of an object. A pod has one for each node that it has run on.
func (b *Board) Instances(object string) []*Lane { return b.instances[object] }

// named makes a lane if there is none: a feed if its name extends another's,
// and otherwise a component.
func (b *Board) named(name string) *Lane {
	lane := cmp.Or(b.declared[name], b.implied[name])
	if lane == nil {
		lane = &Lane{Lane: sim.Lane{Name: name}}
		if parent := path.Dir(name); b.declared[parent] != nil {
			lane.Role, lane.Parent = sim.Input, parent
		}
		b.implied[name] = lane
		b.Lanes = append(b.Lanes, lane)
	}
	return lane
}

func (b *Board) gatherCurves() {
	index := map[string]int{}
	for _, s := range b.Trace.Samples {
		i, ok := index[s.Series]
		if !ok {
			i = len(b.Curves)
			index[s.Series] = i
			b.Curves = append(b.Curves, Curve{Name: s.Series})
		}
		b.Curves[i].Samples = append(b.Curves[i].Samples, s)
	}
}

// stack orders the lanes so that news travels downwards: outside actors come
// first, and each component has its inputs above it and its subjects below.
func (b *Board) stack() {
	groups := map[string]int{}
	for i, lane := range b.Lanes {
		if _, ok := groups[lane.Group()]; !ok {
			groups[lane.Group()] = i
		}
	}
	for name, lane := range b.implied { //maporder:ok each key changes only its own entry
		if lane.Parent == "" {
			groups[name] -= len(b.Lanes)
		}
	}
	depth := map[sim.Role]int{sim.Input: 0, sim.Component: 1, sim.Gate: 2, sim.Subject: 3}
	for _, lane := range b.Lanes {
		lane.position = groups[lane.Group()]*len(depth) + depth[lane.Role]
	}
	slices.SortStableFunc(b.Lanes, byPosition)
	for i, lane := range b.Lanes {
		lane.position = i
	}
}

func byPosition(a, b *Lane) int { return cmp.Compare(a.position, b.position) }

// enter adds a state, unless it changes nothing. It replaces one that lasted no time.
func (l *Lane) enter(s sim.State) {
	if n := len(l.States); n > 0 && l.States[n-1].At == s.At {
		l.States = l.States[:n-1]
	}
	if n := len(l.States); n == 0 || l.States[n-1].Label != s.Label || l.States[n-1].Tone != s.Tone {
		l.States = append(l.States, s)
	}
}

// present reports whether the lane has a bar at a moment, or one that ends then.
func (l *Lane) present(at time.Duration) bool {
	i, exact := slices.BinarySearchFunc(l.States, at, func(s sim.State, at time.Duration) int { return cmp.Compare(s.At, at) })
	return exact || i > 0 && l.States[i-1].Tone != sim.Absent
}

// Until is when the lane's i'th state ends, in a run that ends at end.
func (l *Lane) Until(i int, end time.Duration) time.Duration {
	if i+1 < len(l.States) {
		return l.States[i+1].At
	}
	return end
}

// Group names the component that the lane is, or belongs with.
func (l *Lane) Group() string { return cmp.Or(l.Parent, l.Name) }

// object is the lane's name without the " #2" of a second instance.
func (l *Lane) object() string {
	name, _, _ := strings.Cut(l.Name, " #")
	return name
}

// Tiers gives each window, of some in order of their starts, the first tier in which it
// touches no other, and counts the tiers.
func Tiers(windows []sim.Window) (tiers []int, count int) {
	var ends []time.Duration
	for _, w := range windows {
		tier := slices.IndexFunc(ends, func(end time.Duration) bool { return end < w.From })
		if tier < 0 {
			tier, ends = len(ends), append(ends, 0)
		}
		tiers, ends[tier] = append(tiers, tier), w.To
	}
	return tiers, len(ends)
}
