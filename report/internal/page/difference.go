package page

import (
	"example.com/simrun/report/internal/outline"
	"example.com/simrun/sim"
)

// difference is where a run parts from another.
type difference struct {
	From string // the other run's title
	// Event is the first that the other run does not share. It is zero if the
	// runs are the same, or if this one Ends first.
	Event     sim.Event
	Ends      bool
	OtherSeed bool
}

// firstDifference compares a run with the first other one that has a trace. As
// in a digest, events are the same if their time, kind, actor and object are.
func firstDifference(runs []outline.Run, i int) *difference {
	for j, other := range runs {
		if j == i || other.Trace == nil {
			continue
		}
		d := &difference{From: other.Title, OtherSeed: other.Seed != runs[i].Seed}
		ours, theirs := runs[i].Trace.Events, other.Trace.Events
		for n, e := range ours {
			if n == len(theirs) || !same(e, theirs[n]) {
				d.Event = e
				return d
			}
		}
		d.Ends = len(ours) < len(theirs)
		return d
	}
	return nil
}

func same(a, b sim.Event) bool {
	return a.At == b.At && a.Kind == b.Kind && a.Actor == b.Actor && a.Object == b.Object
}
