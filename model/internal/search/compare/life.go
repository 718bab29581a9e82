package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Window is how far a real time may lie outside the times that the models gave.
const Window = 2 * time.Second

// life is the facet of one aspect of a pod's life, or of the lives of a workload's pods. A
// run of the models is like it if the same things happen as often. Each real time and
// grace must then lie among those of such runs.
type life struct {
	subject
	actual []podhistory.Entry
	end    time.Duration
	// spans is parallel to actual.
	spans []span
	// nearest is the run of the models that was most like it, and unlike counts the entries
	// that only one of the two has. It is negative before the first run.
	nearest []podhistory.Entry
	unlike  int
}

// span is the values that like runs gave to one entry.
type span struct {
	met       bool
	at, grace bounds
}

type bounds struct{ low, high time.Duration }

func (b bounds) with(d time.Duration) bounds { return bounds{min(b.low, d), max(b.high, d)} }

func (b bounds) holds(d, slack time.Duration) bool { return b.low-slack <= d && d <= b.high+slack }

func (b bounds) String() string {
	low, high := seconds(b.low), seconds(b.high)
	if low == high {
		return low
	}
	return low + ".." + high
}

func seconds(d time.Duration) string { return spec.FormatDuration(d.Round(100 * time.Millisecond)) }

func (s *span) take(e podhistory.Entry) {
	if !s.met {
		*s = span{met: true, at: bounds{e.At, e.At}, grace: bounds{e.Grace, e.Grace}}
	}
	s.at, s.grace = s.at.with(e.At), s.grace.with(e.Grace)
}

func (s span) holds(e podhistory.Entry) bool {
	return !s.met || (s.at.holds(e.At, Window) && s.grace.holds(e.Grace, 0))
}

func lives(actual, model *view) (facets []facet) {
	for _, s := range subjects(actual.lives, model.lives) {
		entries := actual.lives[s]
		facets = append(facets, &life{subject: s, actual: entries, end: actual.end, spans: make([]span, len(entries)), unlike: -1})
	}
	return facets
}

// pair matches the nth of each thing in a with the nth in b. It gives, for each entry of a,
// an index into b, or -1.
func pair(a, b []podhistory.Entry) []int {
	next, pairs := map[string]int{}, make([]int, len(a))
	for i, e := range a {
		from := next[e.What]
		j := slices.IndexFunc(b[from:], func(other podhistory.Entry) bool { return other.What == e.What })
		pairs[i], next[e.What] = -1, len(b)
		if j >= 0 {
			pairs[i], next[e.What] = from+j, from+j+1
		}
	}
	return pairs
}

// lacking lists the entries of a that b lacks, though b's run went on for long enough.
func lacking(a, b []podhistory.Entry, end time.Duration) (lacks []podhistory.Entry) {
	for i, j := range pair(a, b) {
		if j < 0 && a[i].At <= end {
			lacks = append(lacks, a[i])
		}
	}
	return lacks
}

// unlikeIn counts the entries that only one of the two runs has.
func (l *life) unlikeIn(model *view) int {
	entries := model.lives[l.subject]
	return len(lacking(l.actual, entries, model.end)) + len(lacking(entries, l.actual, l.end))
}

func (l *life) admit(model *view) bool {
	entries, unlike := model.lives[l.subject], l.unlikeIn(model)
	if l.unlike < 0 || unlike < l.unlike {
		l.nearest, l.unlike = entries, unlike
	}
	if unlike > 0 {
		return false
	}
	for i, j := range pair(l.actual, entries) {
		if j >= 0 {
			l.spans[i].take(entries[j])
		}
	}
	return l.outlier() < 0
}

// outlier is the index of the first real entry that lies outside its span, or -1.
func (l *life) outlier() int {
	for i, e := range l.actual {
		if !l.spans[i].holds(e) {
			return i
		}
	}
	return -1
}

func (l *life) shortfall(model *view) float64 {
	unlike, miscount := l.unlikeIn(model), 0.0
	if l.loops() { // Otherwise nearly like is no guide: the cause may lie anywhere.
		miscount = math.Log1p(float64(unlike))
	}
	if l.unlike > 0 {
		return miscount
	}
	entries, i := model.lives[l.subject], l.outlier()
	j := pair(l.actual, entries)[i]
	if j < 0 || (unlike > 0 && !l.loops()) {
		return 2 * apart(time.Hour)
	}
	return apart(gap(l.actual[i], entries[j])) + miscount
}

// loops reports whether so much happens that any of its turns can make up for a miscount.
func (l *life) loops() bool {
	const many = 40
	return len(l.actual) >= many
}

func (l *life) when() bounds {
	if l.loops() {
		return bounds{l.parts(), l.end}
	}
	return bounds{l.parts(), l.parts()}
}

// parts is the time by which the models part from the real run.
func (l *life) parts() time.Duration {
	if l.unlike == 0 {
		return l.actual[l.outlier()].At
	}
	// Of two things alike, it is the later that counts as lacking, so any gap in time comes first.
	for i, j := range pair(l.actual, l.nearest) {
		if j < 0 {
			return l.actual[i].At
		}
		if a, b := l.actual[i].At, l.nearest[j].At; (a - b).Abs() > Window {
			return max(a, b)
		}
	}
	return lacking(l.nearest, l.actual, sim.Never)[0].At
}

func (l *life) difference() Difference {
	d := Difference{Object: l.object, What: l.what, Kind: l.kind()}
	if l.unlike > 0 {
		d.Model, d.Real = tell(l.nearest), tell(l.actual)
		return d
	}
	i := l.outlier()
	e, s := l.actual[i], l.spans[i]
	d.Model, d.Real, d.Kind = phrase(e.What, s.at, s.grace), tell(l.actual[i:i+1]), d.Kind+" at other times"
	return d
}

func phrase(what string, at, grace bounds) string {
	if grace.high == 0 {
		return fmt.Sprintf("%s at %s", what, at)
	}
	return fmt.Sprintf("%s at %s with a grace of %s", what, at, grace)
}

func tell(entries []podhistory.Entry) string {
	if len(entries) == 0 {
		return "nothing"
	}
	phrases := make([]string, len(entries))
	for i, e := range entries {
		phrases[i] = phrase(e.What, bounds{e.At, e.At}, bounds{e.Grace, e.Grace})
	}
	return strings.Join(phrases, ", ")
}
