package compare

import (
	"slices"
	"strings"
	"time"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

var knownOfNode = []known{{
	note:    "a trigger counted a status write that only a real kubelet makes: of its Node, or of details of a pod",
	met:     func(e *evidence) bool { return len(misledTriggers(e)) > 0 },
	recasts: []recast{firingAsTheRealTriggers, discountingExtraWrites},
}, {
	note:    "a failure was spent on a list or a watch that only a real kubelet makes",
	met:     func(e *evidence) bool { return len(spentFailures(e)) > 0 },
	recasts: []recast{failingFewer},
}, {
	note:    "a drop of a pod's update was spent on, or made good by, a status write that only a real kubelet makes",
	met:     func(e *evidence) bool { return len(dropsBeforeExtraWrites(e)) > 0 },
	recasts: []recast{droppingFewer},
}, {
	note: "a dropped update of a Node was made good by a later status report, which only a real kubelet makes when nothing has changed",
	met:  reportedAfterADrop,
}, {
	note: "a real kubelet refused a pod just after a resize, whose old size it still counted; a modelled one frees the room at once",
	met:  refusedInMidResize,
}}

func is(event sim.Event, kinds ...spec.Event) bool {
	return slices.Contains(kinds, spec.Event(event.Kind))
}

// modelledFeeds are the last parts of the names of a modelled kubelet's feeds.
var modelledFeeds = []string{string(spec.SourceAPI), string(spec.Nodes), "node", string(spec.Services)}

// spentFailures counts, for each fail step by its index, the requests that it hit on other feeds.
func spentFailures(e *evidence) map[int]int {
	steps, spent := map[sim.EventID]int{}, map[int]int{}
	for _, event := range e.events {
		if is(event, spec.VerbFail.Event()) {
			steps[event.ID] = e.stepOf(event)
		}
		i, injected := steps[event.Cause]
		feed, ofFeed := strings.CutPrefix(event.Object, event.Actor+"/")
		if injected && i >= 0 && is(event, spec.APIFailed) && strings.HasPrefix(event.Actor, "kubelet/") && ofFeed && !slices.Contains(modelledFeeds, feed) {
			spent[i]++
		}
	}
	return spent
}

func failingFewer(e *evidence) *spec.Scenario {
	s := e.copyOfScenario()
	for i, spent := range spentFailures(e) { //maporder:ok each changes its own step
		fail := s.Steps[i].Action.(spec.Fail)
		fail.Count -= spent
		s.Steps[i].Action = fail
	}
	s.Steps = slices.DeleteFunc(s.Steps, func(step spec.Step) bool {
		fail, ok := step.Action.(spec.Fail)
		return ok && fail.Count <= 0
	})
	return s
}

// dropsBeforeExtraWrites has the index of each step that dropped updates of a kubelet's pods, before a write that the models lack.
func dropsBeforeExtraWrites(e *evidence) (steps []int) {
	for _, event := range e.events {
		if !is(event, spec.VerbDrop.Event()) || len(e.pods.Unmodelled) == 0 || event.At > slices.Max(e.pods.Unmodelled) {
			continue
		}
		if i := e.stepOf(event); i >= 0 {
			drop := e.scenario.Steps[i].Action.(spec.Drop)
			if drop.Event == spec.Updated && strings.HasSuffix(string(drop.Feed), "/"+string(spec.SourceAPI)) {
				steps = append(steps, i)
			}
		}
	}
	return steps
}

// droppingFewer lets one more update through in each of those.
func droppingFewer(e *evidence) *spec.Scenario {
	s := e.copyOfScenario()
	for _, i := range dropsBeforeExtraWrites(e) {
		drop := s.Steps[i].Action.(spec.Drop)
		drop.Count--
		s.Steps[i].Action = drop
	}
	s.Steps = slices.DeleteFunc(s.Steps, func(step spec.Step) bool {
		drop, ok := step.Action.(spec.Drop)
		return ok && drop.Count <= 0
	})
	return s
}

// reportedAfterADrop reports whether a kubelet wrote its Node well after a controller had lost an event of it.
func reportedAfterADrop(e *evidence) bool {
	dropped := map[string]time.Duration{}
	return slices.ContainsFunc(e.events, func(event sim.Event) bool {
		if is(event, spec.WatchDropped) && strings.HasPrefix(event.Object, "node/") && !strings.HasPrefix(event.Actor, "kubelet/") {
			dropped[event.Object] = event.At
		}
		at, lost := dropped[event.Object]
		return lost && is(event, spec.APIUpdated) && strings.HasPrefix(event.Actor, "kubelet/") && event.At > at+Window
	})
}

// refusedInMidResize reports whether a kubelet rejected or preempted a pod before it could have seen a
// resize take effect: within a Window of running, which a restart puts off.
func refusedInMidResize(e *evidence) bool {
	resized := map[string]time.Duration{}
	return slices.ContainsFunc(e.events, func(event sim.Event) bool {
		at, met := resized[event.Actor]
		switch {
		case is(event, spec.PodResized):
			resized[event.Actor] = event.At
		case is(event, spec.VerbRestart.Event()) && resized[event.Object] > 0 && event.At-resized[event.Object] < Window:
			resized[event.Object] = sim.Never
		case is(event, spec.SourceSeen) && at == sim.Never && event.Object == event.Actor+"/"+string(spec.SourceAPI):
			resized[event.Actor] = event.At
		}
		return met && is(event, spec.PodRejected, spec.PodPreempted) && event.At-at < Window
	})
}
