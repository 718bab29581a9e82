package cluster

import (
	"cmp"
	"slices"
	"strings"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// triggers holds the armed steps, so that an event costs only as much as the patterns that could match it.
type triggers struct {
	byEvent map[spec.Event]map[literals][]*tally
	// armed counts the steps that have ever been added, and waiting those that have yet to fire.
	armed, waiting int
}

// literals is the actor and the object that a trigger names exactly. Each is empty if several could match.
type literals struct{ actor, object string }

// tally counts the events that match a pair of patterns, for all the steps that share them.
type tally struct {
	actor, object spec.Pattern
	seen          int
	// due has the steps by the count at which they fire.
	due map[int][]armedStep
}

type armedStep struct {
	*step
	order int
}

func literal(p spec.Pattern) string {
	if p == spec.ControllerManager || strings.Contains(string(p), "*") {
		return ""
	}
	return string(p)
}

func (t *triggers) add(s *step) {
	when := s.When
	if t.byEvent == nil {
		t.byEvent = map[spec.Event]map[literals][]*tally{}
	}
	if t.byEvent[when.Event] == nil {
		t.byEvent[when.Event] = map[literals][]*tally{}
	}
	tallies, key := t.byEvent[when.Event], literals{literal(when.Actor), literal(when.Object)}
	i := slices.IndexFunc(tallies[key], func(y *tally) bool { return y.actor == when.Actor && y.object == when.Object })
	if i < 0 {
		i = len(tallies[key])
		tallies[key] = append(tallies[key], &tally{actor: when.Actor, object: when.Object, due: map[int][]armedStep{}})
	}
	y := tallies[key][i]
	at := y.seen + max(when.Nth, 1)
	y.due[at] = append(y.due[at], armedStep{s, t.armed})
	t.armed++
	t.waiting++
}

// take counts an event, and gives the steps that it triggers in the order in which they were armed.
func (t *triggers) take(e sim.Event) []armedStep {
	kind := spec.Event(e.Kind)
	due := count(t.byEvent[kind], e)
	if kind == spec.APIScaledUp || kind == spec.APIScaledDown {
		due = append(due, count(t.byEvent[spec.APIUpdated], e)...)
	}
	slices.SortFunc(due, func(a, b armedStep) int { return cmp.Compare(a.order, b.order) })
	t.waiting -= len(due)
	return due
}

func count(tallies map[literals][]*tally, e sim.Event) (due []armedStep) {
	if tallies == nil {
		return nil
	}
	keys := []literals{{}, {actor: e.Actor}, {object: e.Object}, {e.Actor, e.Object}}
	for i, key := range keys {
		if slices.Index(keys, key) < i {
			continue
		}
		for _, y := range tallies[key] {
			if y.matches(e) {
				y.seen++
				due = append(due, y.due[y.seen]...)
				delete(y.due, y.seen)
			}
		}
	}
	return due
}

func (y *tally) matches(e sim.Event) bool {
	if y.actor != "" && y.actor != "*" && !y.actor.Match(e.Actor) && (y.actor != spec.ControllerManager || !isController(e.Actor)) {
		return false
	}
	return y.object == "" || y.object == "*" || y.object.Match(e.Object)
}
