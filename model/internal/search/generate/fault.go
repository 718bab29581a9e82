package generate

import (
	"slices"
	"time"

	"example.com/simrun/scenarios/spec"
)

// Fault is a kind of trouble that the generator can make.
type Fault string

// The kinds that a healthy cluster can meet.
const (
	Restart    Fault = "restart"
	Delay      Fault = "delay"
	Disconnect Fault = "disconnect"
	Pause      Fault = "pause"
	Outage     Fault = "outage"
	Refuse     Fault = "refuse"     // a request fails and has no effect
	LoseReply  Fault = "lose-reply" // a request takes effect but returns an error
	Crash      Fault = "crash"
)

// The kinds that must be asked for. Stale, Overcommit and Relabel only bite on a
// process that is starting, so each brings a restart of its own.
const (
	Drop       Fault = "drop"
	Stale      Fault = "stale"
	Corrupt    Fault = "corrupt"
	Overcommit Fault = "overcommit"
	Relabel    Fault = "relabel"
)

// Healthy lists the kinds that a healthy cluster can meet.
func Healthy() []Fault {
	return []Fault{Restart, Delay, Disconnect, Pause, Outage, Refuse, LoseReply, Crash}
}

// All lists every kind.
func All() []Fault { return append(Healthy(), Drop, Stale, Corrupt, Overcommit, Relabel) }

// fault adds a fault on the process in focus, most often on the episode's feed.
func (g *generator) fault(e *episode) {
	f, feed := e.focus, e.feed
	if g.oneIn(8) {
		feed = pick(g, f.feeds)
	}
	action := g.faultOfKind(e.kinds[0], f, spec.Pattern(f.process+"/"+feed), e.spans[0])
	if action == nil {
		return
	}
	g.add(action)
	if g.oneIn(5) {
		step := &g.scenario.Steps[len(g.scenario.Steps)-1]
		step.At, step.When = e.began, &spec.Trigger{Event: pick(g, f.events), Actor: spec.Pattern(f.process), Nth: 1 + g.IntN(3)/2}
		if g.oneIn(3) {
			step.When.After = pick(g, []time.Duration{10 * time.Millisecond, 50 * time.Millisecond, time.Second})
		}
	}
}

func (g *generator) faultOfKind(kind Fault, f *focus, feed spec.Pattern, span time.Duration) spec.Action {
	process := spec.Pattern(f.process)
	restart := spec.Disruption{Kind: spec.VerbRestart, Target: process, For: pick(g, blips)}
	switch kind {
	case Restart:
		return restart
	case Delay:
		return spec.Disruption{Kind: spec.VerbDelay, Target: feed, For: span}
	case Disconnect:
		if !g.oneIn(3) {
			span = pick(g, spans[:3]) // the client's back-off draws it out anyway
		}
		return spec.Disruption{Kind: spec.VerbDisconnect, Target: feed, For: span}
	case Pause:
		worker := spec.Pattern(f.process + "/" + f.worker)
		// A kubelet's feed has no queue to fill, so pausing one is much like delaying it.
		usual := feed
		if f.node != nil {
			usual = worker
		}
		return spec.Disruption{Kind: spec.VerbPause, Target: pick(g, []spec.Pattern{usual, usual, usual, usual, usual, feed, worker, process}), For: span}
	case Outage:
		return spec.Disruption{Kind: spec.VerbOutage, Target: spec.APIServer, For: span}
	case Refuse, LoseReply:
		verb := pick(g, []spec.RequestVerb{"", spec.RequestCreate, spec.RequestUpdate, spec.RequestDelete})
		return spec.Fail{Process: process, Request: verb, Count: 1 + g.IntN(2), Applied: kind == LoseReply}
	case Drop:
		return spec.Drop{Feed: feed, Event: pick(g, []spec.WatchEvent{spec.Deleted, spec.Updated, spec.Added}), Count: 1 + g.IntN(2)}
	case Stale:
		g.add(spec.Stale{Feed: feed, By: pick(g, spans), For: restart.For + span})
		return restart
	case Overcommit, Relabel:
		if f.node == nil || !g.strain(kind, f.node) {
			return nil
		}
		return restart
	}
	return g.faultOnPod(kind, span)
}

// strain makes a node unfit for what it runs, and reports whether it could.
func (g *generator) strain(kind Fault, node *spec.Node) bool {
	target := spec.Selection{Ref: node.Ref()}
	switch {
	case kind == Relabel && len(node.Labels) > 0:
		g.add(spec.Set{Target: target, Changes: []spec.Change{spec.SetLabels(zoneB)}})
	case kind == Overcommit && node.Capacity.MilliCPU > 0:
		g.newPod(node, node.Capacity.MilliCPU)
	default:
		return false
	}
	return true
}

func (g *generator) faultOnPod(kind Fault, span time.Duration) spec.Action {
	victims := slices.DeleteFunc(slices.Clone(g.subjects), func(s *subject) bool {
		return s.gone || s.Ref().Kind == spec.KindService || (kind == Corrupt && !isStatic(s))
	})
	switch {
	case len(victims) == 0:
		return nil
	case kind == Corrupt:
		return spec.Corrupt{Pod: pick(g, victims).Ref(), For: span}
	}
	return spec.Crash{Pods: g.podOf(pick(g, victims))}
}
