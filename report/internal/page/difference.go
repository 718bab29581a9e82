package page

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"example.com/simrun/report/internal/lanes"
	"example.com/simrun/report/internal/outline"
	"example.com/simrun/sim"
)

// How far apart two runs may have the same event, by jitter alone. Another seed also
// moves the phase of every period, of which the longest is about 90s.
const (
	sameSeedJitter  = 5 * time.Second
	otherSeedJitter = 2 * time.Minute
)

// difference is where a run parts from another.
type difference struct {
	From      string // the other run's title
	OtherSeed bool
	// Event is the first that has no match. It is zero if all have one.
	Event sim.Event
	// Run is the position of the run that has Event, and Ours says that it is this one.
	Run  int
	Ours bool
	// Later, unless zero, is when the run that lacks Event has it after all.
	Later time.Duration
}

// differences compares each run that has a trace with the first other one that has.
func differences(runs []outline.Run) []*difference {
	all := make([]*difference, len(runs))
	for i, run := range runs {
		for j, other := range runs {
			if all[i] == nil && j != i && run.Trace != nil && other.Trace != nil {
				all[i] = firstDifference(runs, min(i, j), max(i, j))
				all[i].From, all[i].Ours = other.Title, all[i].Run == i
			}
		}
	}
	return all
}

// firstDifference aligns the events of two runs, one strand at a time, so that neither
// their exact times nor the order of unrelated ones count.
func firstDifference(runs []outline.Run, i, j int) *difference {
	otherSeed, jitter := runs[i].Seed != runs[j].Seed, sameSeedJitter
	if otherSeed {
		jitter = otherSeedJitter
	}
	first := difference{}
	for _, s := range strands(runs[i].Trace, runs[j].Trace, otherSeed) {
		side, n, later := unmatched(s.times, jitter)
		if n < 0 {
			continue
		}
		run := [2]int{i, j}[side]
		d := difference{Event: runs[run].Trace.Event(s.ids[side][n]), Run: run, Later: later}
		if first.Event.ID == 0 || cmp.Or(cmp.Compare(d.Event.At, first.Event.At), d.Run-first.Run, int(d.Event.ID-first.Event.ID)) < 0 {
			first = d
		}
	}
	first.OtherSeed = otherSeed
	return &first
}

// likeness is what is equal in events that may match.
type likeness struct {
	kind                     sim.Kind
	actor, object, invariant string
}

// strand is the events of two runs that are alike.
type strand struct {
	ids   [2][]sim.EventID
	times [2][]time.Duration
}

// generated matches a pod's name that ends as a controller's do: at random.
var generated = regexp.MustCompile(`^(pod/.*-)[bcdfghjklmnpqrstvwxz2456789]{5}$`)

// strands sorts the events of two runs. Which routine events there are depends on the
// seed, so between seeds they are left out.
func strands(a, b *sim.Trace, otherSeed bool) (all []*strand) {
	byName, byLikeness := map[likeness]*strand{}, map[likeness]*strand{}
	for side, t := range []*sim.Trace{a, b} {
		for _, e := range t.Events {
			if otherSeed && !lanes.Notable(e.Kind) {
				continue
			}
			finding, _ := e.Note.(sim.Finding)
			named := likeness{e.Kind, e.Actor, e.Object, finding.Invariant}
			if byName[named] == nil {
				like := named.anonymous()
				if byLikeness[like] == nil {
					byLikeness[like] = &strand{}
					all = append(all, byLikeness[like])
				}
				byName[named] = byLikeness[like]
			}
			s := byName[named]
			s.ids[side], s.times[side] = append(s.ids[side], e.ID), append(s.times[side], e.At)
		}
	}
	return all
}

// anonymous leaves out what chance decides of a replica: the end of its name, and its node.
func (l likeness) anonymous() likeness {
	if stem := generated.FindStringSubmatch(l.object); stem != nil {
		l.actor, _, _ = strings.Cut(l.actor, "/")
		l.object = stem[1]
	}
	return l
}

// unmatched pairs two lists of times in order, and finds the first that is left over or
// too far from its match. In that case later is the match. With neither, n is -1.
func unmatched(times [2][]time.Duration, jitter time.Duration) (side, n int, later time.Duration) {
	if len(times[1]) > len(times[0]) {
		side = 1
	}
	more, fewer := times[side], times[1-side]
	for n, at := range more {
		if n == len(fewer) {
			return side, n, 0
		}
		gap := (fewer[n] - at).Abs()
		switch {
		case len(more) > len(fewer) && (more[n+1]-fewer[n]).Abs() < gap:
			return side, n, 0
		case gap > jitter && at < fewer[n]:
			return side, n, fewer[n]
		case gap > jitter:
			return 1 - side, n, at
		}
	}
	return 0, -1, 0
}
