// Package generate makes up clusters, workloads and faults. It knows nothing of
// settings, eras or known bugs.
//
// A scenario is a few episodes. Each picks one process and crowds some faults on it,
// and some actions on what it looks after, into a short time. Each draws on
// a random subset of the kinds of fault, since a rare fault is drowned out less
// when the others are absent.
package generate

import (
	"cmp"
	"slices"
	"time"

	"example.com/simrun/model/internal/fault"
	"example.com/simrun/scenarios/spec"
)

// Name is the name of a scenario that was made from nothing.
const Name = "generated"

// Source supplies the random draws. Zero is always the plainest choice, so that a
// source which shrinks its draws shrinks the scenario.
type Source interface {
	// IntN returns one of 0 to n-1.
	IntN(n int) int
}

// Shape says what a generated cluster holds.
type Shape uint8

// The shapes.
const (
	Any       Shape = iota
	BarePods        // pods from every source, and no controller
	Workloads       // a workload, with or without pods beside it
	// The rest need a release of today's.
	FullPods // as BarePods, with several containers, probes, hooks and ends
	Cluster  // workloads of every kind, on nodes that are tainted, drained and deleted
	AnyToday // any of all the shapes
)

// Options says what to generate.
type Options struct {
	// Base, unless nil, is the scenario to add faults to. One with no steps gets
	// actions too.
	Base   *spec.Scenario
	Shape  Shape
	Faults []Fault
	// Real leaves out what the real engine refuses.
	Real bool
	// Observed, unless nil, takes the place of Base and Shape. The scenario then has only
	// a seed and steps, which are to be added to the one that was observed.
	Observed *Observed
}

const (
	firstEpisode = 10 * time.Second
	maxEpisodes  = 5
	// aftermath is how long a scenario goes on after its last step has ended.
	aftermath = 10 * time.Second
)

// Lengths of time. They are round because the timeouts in software are, and a
// scenario should cross those by a little.
var (
	beats  = []time.Duration{0, 0, 100 * time.Millisecond, 500 * time.Millisecond, time.Second, time.Second, 2 * time.Second, 5 * time.Second}
	blips  = seconds(1, 1, 2, 5)
	spans  = seconds(2, 5, 5, 10, 20, 20, 30, 40, 60, 240)
	breaks = seconds(5, 10, 30, 60, 120, 180, 300)
)

func seconds(counts ...time.Duration) []time.Duration {
	for i := range counts {
		counts[i] *= time.Second
	}
	return counts
}

type generator struct {
	Source
	scenario *spec.Scenario
	// given is set if the cluster is the user's.
	given bool
	real  bool // as in Options
	// shape is what was made or, if the cluster is given, Cluster if it is of today and else Any.
	shape Shape
	// faults is the kinds that this scenario may use.
	faults []Fault
	// spans and blips are the lengths of its faults and its restarts.
	spans, blips []time.Duration
	world
	// observer is nil unless Options.Observed was set.
	observer *observer
	now      time.Duration
}

func pick[T any](g Source, options []T) T { return options[g.IntN(len(options))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == n-1 }

// full reports whether the scenario may use all that today's Kubernetes has.
func (g *generator) full() bool { return g.shape == FullPods || g.shape == Cluster }

// Scenario makes a scenario that runs once, under its variant "default" or
// Base's variants.
func Scenario(source Source, o Options) *spec.Scenario {
	g := &generator{Source: source, given: o.Base != nil, real: o.Real, spans: spans, blips: blips, now: firstEpisode}
	g.chooseFaults(o.Faults)
	switch {
	case o.Observed != nil:
		g.scenario = &spec.Scenario{}
		g.observe(o.Observed)
	case o.Base != nil:
		base := *o.Base
		base.Steps, base.Choices = slices.Clip(base.Steps), nil
		g.scenario = &base
		if o.Shape == AnyToday {
			g.shape = Cluster
		}
	default:
		variant := spec.Variant{Name: "default", Era: spec.Modern, Checks: spec.Invariants()}
		g.scenario = &spec.Scenario{Name: Name, Base: variant, Variants: []spec.Variant{variant}}
		g.cluster(o.Shape)
	}
	g.scenario.Seed, g.scenario.Runs = uint64(1+g.IntN(1<<30)), 1
	if g.shape == Cluster {
		g.spans = lossSpans
	}
	g.survey()
	if len(g.foci) > 0 {
		g.episodes(len(g.scenario.Steps))
	}
	return g.scenario
}

// episodes adds the steps. If there are some already, it adds only faults, and
// sets them around those.
func (g *generator) episodes(steps int) {
	s, f := g.scenario, g.focus()
	episodes := 1 + max(g.IntN(maxEpisodes), g.IntN(maxEpisodes))
	if steps > 0 || g.observer != nil {
		episodes = pick(g, []int{0, 1, 1, 1, 2, 2, 3}) // too many would drown the scenario's own races
	}
	for range episodes {
		if g.oneIn(5) {
			f = g.focus()
		}
		actions := pick(g, []int{0, 1, 2, 2, 2, 2, 3, 3})
		if g.observer != nil {
			actions = g.anchorEpisode()
		} else if steps > 0 {
			actions, g.now = 0, max(s.Steps[g.IntN(steps)].At-pick(g, beats), 0)
			if g.oneIn(4) {
				g.now = time.Duration(g.IntN(int(s.Duration/time.Second)+1)) * time.Second
			}
		}
		g.episode(f, actions, max(pick(g, []int{0, 1, 2, 2, 2, 2, 2, 3}), 1-actions))
		g.now += pick(g, breaks)
	}
	if steps > 0 {
		s.Steps = slices.DeleteFunc(s.Steps, func(step spec.Step) bool { return step.At > s.Duration })
		return
	}
	for _, step := range s.Steps {
		s.Duration = max(s.Duration, fault.End(step)+aftermath)
	}
}

// episode is a burst of steps around one process.
type episode struct {
	*focus
	began time.Duration
	// feed is where most of its faults land.
	feed string
	// kinds is the order in which it uses the kinds of fault, so that they combine
	// before any repeats.
	kinds []Fault
	// spans is the lengths of its faults. Most often the longest comes first, so
	// that the others nest inside it.
	spans []time.Duration
	// touched is the subject of its latest action.
	touched *subject
	// repeatable is that action, if it makes sense twice.
	repeatable spec.Action
}

func (g *generator) episode(f *focus, actions, faults int) {
	e := &episode{focus: f, began: g.now, feed: pick(g, f.feeds)}
	for i := range faults {
		e.spans = append(e.spans, pick(g, g.spans))
		if len(g.faults) > 0 {
			j := i % len(g.faults)
			k := j + g.IntN(len(g.faults)-j)
			g.faults[j], g.faults[k] = g.faults[k], g.faults[j]
			e.kinds = append(e.kinds, g.faults[j])
		}
	}
	if !g.oneIn(4) {
		slices.SortFunc(e.spans, func(a, b time.Duration) int { return cmp.Compare(b, a) })
	}
	// Faults and actions take turns more often than not: a race needs something
	// on each side of a fault.
	for acting := g.oneIn(3); actions+len(e.kinds) > 0; acting = acting == g.oneIn(6) {
		acting = len(e.kinds) == 0 || (acting && actions > 0)
		if acting {
			actions--
			g.action(e)
		} else {
			g.fault(e)
			e.kinds, e.spans = e.kinds[1:], e.spans[1:]
		}
		g.now += pick(g, beats)
	}
}

func (g *generator) add(action spec.Action) {
	g.scenario.Steps = append(g.scenario.Steps, spec.Step{At: g.now, Action: action})
}
