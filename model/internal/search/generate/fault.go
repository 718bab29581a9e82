package generate

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/fault"
	"example.com/simrun/scenarios/spec"
)

// Fault is a kind of trouble that the generator can make: the name of one of
// [fault.Draws], or one of these.
type Fault string

// These make a node unfit for what it runs. That only bites on a kubelet that is
// starting, so each brings a restart of its own.
const (
	Overcommit Fault = "overcommit"
	Relabel    Fault = "relabel"
)

const strainOdds = 2

// bursts multiply the requests that fail. The longer ones outlast a flurry of events, after
// which only a retry is left.
var bursts = []int{1, 1, 3, 5}

var draws = fault.Draws()

func drawOf(kind Fault) *fault.Draw {
	if i := slices.IndexFunc(draws, func(d fault.Draw) bool { return Fault(d.Name) == kind }); i >= 0 {
		return &draws[i]
	}
	return nil
}

func kindsWhere(keep func(fault.Draw) bool) (kinds []Fault) {
	for _, d := range draws {
		if keep(d) {
			kinds = append(kinds, Fault(d.Name))
		}
	}
	return kinds
}

// Healthy lists the kinds that a healthy cluster can meet.
func Healthy() []Fault { return kindsWhere(func(d fault.Draw) bool { return d.Default }) }

// All lists every kind.
func All() []Fault {
	return append(kindsWhere(func(fault.Draw) bool { return true }), Overcommit, Relabel)
}

// OfVerb lists the kinds that make a step with that verb.
func OfVerb(verb spec.Verb) []Fault {
	return kindsWhere(func(d fault.Draw) bool { return d.Verb == verb })
}

// chooseFaults draws the kinds that a scenario may use.
func (g *generator) chooseFaults(allowed []Fault) {
	for _, kind := range allowed {
		odds := strainOdds
		if d := drawOf(kind); d != nil {
			odds = d.Odds
		}
		if g.oneIn(odds) {
			g.faults = append(g.faults, kind)
		}
	}
	if len(g.faults) == 0 && len(allowed) > 0 {
		g.faults = append(g.faults, pick(g, allowed))
	}
}

// fault adds a fault on the process in focus, most often on the episode's feed.
func (g *generator) fault(e *episode) {
	f, feed := e.focus, e.feed
	if g.oneIn(8) {
		feed = pick(g, f.feeds)
	}
	action := g.faultOfKind(e.kinds[0], f, fault.Aim{
		Dice: dice{g}, Process: spec.Pattern(f.process), Worker: spec.Pattern(f.process + "/" + f.worker), Feed: spec.Pattern(f.process + "/" + feed),
		Kubelet: f.node != nil, Span: e.spans[0], Blip: pick(g, g.blips),
	})
	if action == nil {
		return
	}
	if fail, ok := action.(spec.Fail); ok && g.full() {
		fail.Count *= pick(g, bursts)
		action = fail
	}
	g.add(action)
	step := &g.scenario.Steps[len(g.scenario.Steps)-1]
	if g.observer != nil {
		*step = g.aimAtWrites(*step)
	} else if g.oneIn(5) {
		step.At, step.When = e.began, &spec.Trigger{Event: pick(g, f.events), Actor: spec.Pattern(f.process), Nth: 1 + g.IntN(3)/2}
		if g.oneIn(3) {
			step.When.After = pick(g, []time.Duration{10 * time.Millisecond, 50 * time.Millisecond, time.Second})
		}
	}
}

func (g *generator) faultOfKind(kind Fault, f *focus, aim fault.Aim) spec.Action {
	switch d, node := drawOf(kind), f.node; {
	case d != nil && !g.playable(d.Verb, f):
		return nil
	case d != nil:
		return d.Make(aim)
	case node != nil && kind == Relabel && len(node.Labels) > 0:
		g.add(spec.Set{Target: spec.Selection{Ref: node.Ref()}, Changes: []spec.Change{spec.SetLabels(zoneB)}})
	case node != nil && kind == Overcommit && node.Capacity.MilliCPU > 0:
		g.newPod(node, node.Capacity.MilliCPU)
	default:
		return nil
	}
	return aim.Restart()
}

// dice implements [fault.Dice].
type dice struct{ *generator }

func (d dice) Length() time.Duration      { return pick(d, d.spans) }
func (d dice) ShortLength() time.Duration { return pick(d, d.spans[:3]) }
func (d dice) Add(action spec.Action)     { d.add(action) }

func (d dice) Pod(static bool) (spec.Selection, bool) {
	victims := slices.DeleteFunc(slices.Clone(d.subjects), func(s *subject) bool {
		return s.gone || !s.hasPods() || (static && !isStatic(s))
	})
	if len(victims) == 0 {
		return spec.Selection{}, false
	}
	return d.podOf(pick(d, victims)), true
}
