package generate

import (
	"slices"
	"time"

	"example.com/simrun/scenarios/spec"
)

// Observed is what processes with no model, such as users' operators, were seen to do in
// one run. The generator knows nothing else of them.
type Observed struct {
	// Processes has at least one entry.
	Processes []Process
	Writes    []Write
	// Actions holds the moments of the scenario's own actions.
	Actions []Moment
	// Subjects is the objects that the scenario declares and those processes reconcile.
	Subjects []Subject
}

// Process is one that was observed. Its feeds are named without it.
type Process struct {
	Name  string
	Feeds []string
}

// Moment is when a step fires: at a time, or after an event from that time on.
type Moment struct {
	At   time.Duration
	When *spec.Trigger
}

// Step puts an action at the moment.
func (m Moment) Step(action spec.Action) spec.Step {
	return spec.Step{At: m.At, When: m.When, Action: action}
}

// Write is a request that changed the store.
type Write struct {
	Process  spec.Pattern
	Verb     spec.RequestVerb
	Resource spec.Resource
	// Before is just before it was sent, and After is as it takes effect.
	Before, After Moment
}

// Subject is an object, and the time from which it exists.
type Subject struct {
	Object spec.Object
	Since  time.Duration
}

// Absence is how long a deleted subject stays away before it is made again.
const Absence = 2 * time.Second

// Deletion is the action that takes the subject away.
func (s Subject) Deletion() spec.Action {
	return spec.Delete{Target: spec.Selection{Ref: s.Object.Ref()}, Cascade: spec.Background}
}

// observedSpans are short, since real code is dear to run while it retries, and its
// races are quick.
var observedSpans = append([]time.Duration{100 * time.Millisecond}, seconds(1, 2, 5, 10, 30)...)

// observer is the generator's state while it aims at what was observed.
type observer struct {
	*Observed
	// anchor is what the present episode is set around.
	anchor Moment
	// replaced, unless nil, is the one subject that the scenario deletes.
	replaced *Subject
	deleted  bool
}

// observe takes the place of survey.
func (g *generator) observe(o *Observed) {
	g.observer, g.spans, g.blips = &observer{Observed: o}, observedSpans, observedSpans
	for _, p := range o.Processes {
		f := &focus{process: p.Name, worker: "workers", feeds: p.Feeds}
		if len(f.feeds) == 0 {
			f.feeds = []string{"*"} // whatever it may come to watch
		}
		g.foci = append(g.foci, f)
	}
}

// anchorEpisode sets the next episode around the start, one of the scenario's actions, or
// the deletion of a subject. It returns how many actions the episode has.
func (g *generator) anchorEpisode() (actions int) {
	o := g.observer
	if o.replaced == nil && len(o.Subjects) > 0 && g.oneIn(3) {
		o.replaced = new(pick(g, o.Subjects))
		o.anchor = Moment{At: o.replaced.Since + pick(g, g.spans)}
		g.now = o.anchor.At
		return 1 + g.IntN(2)
	}
	o.anchor = pick(g, append(slices.Clip(o.Actions), Moment{}))
	g.now = o.anchor.At
	if o.anchor.When == nil {
		g.now = max(g.now-pick(g, beats), 0)
	}
	return 0
}

// replace deletes the chosen subject or, the second time, makes it again.
func (g *generator) replace() {
	o := g.observer
	if o.deleted {
		g.now += Absence
		g.add(spec.Create{Object: o.replaced.Object})
		return
	}
	o.deleted = true
	g.add(o.replaced.Deletion())
}

// aimAtWrites turns a fault on requests to one that was really made, and moves half of
// all faults to just before or after a write.
func (g *generator) aimAtWrites(step spec.Step) spec.Step {
	o := g.observer
	if fail, ok := step.Action.(spec.Fail); ok && len(o.Writes) > 0 {
		w := pick(g, o.Writes)
		fail.Process, fail.Request, fail.Resource = w.Process, w.Verb, w.Resource
		step.Action = fail
	}
	switch {
	case len(o.Writes) > 0 && g.oneIn(2):
		w := pick(g, o.Writes)
		return pick(g, []Moment{w.Before, w.After}).Step(step.Action)
	case o.anchor.When != nil:
		when := *o.anchor.When
		when.After += step.At - o.anchor.At
		return Moment{At: o.anchor.At, When: &when}.Step(step.Action)
	}
	return step
}
