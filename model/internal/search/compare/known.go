package compare

import (
	"slices"
	"strings"

	"example.com/simrun/model/internal/fault"
	"example.com/simrun/scenarios/spec"
)

// known has the differences that are left, each with the scenarios that can show it.
var known = []struct {
	applies func(*spec.Scenario) bool
	note    string
}{
	{breaksPausedFeed, "a watch that breaks while its feed is paused is opened again at once on the models, but only after the pause on the real engine"},
}

// Known lists the differences between the engines that are known, and that a scenario could show.
func Known(s *spec.Scenario) (notes []string) {
	for _, k := range known {
		if k.applies(s) {
			notes = append(notes, k.note)
		}
	}
	return notes
}

func breaksPausedFeed(s *spec.Scenario) bool {
	return slices.ContainsFunc(s.Steps, func(pause spec.Step) bool {
		return pausesFeed(pause) && slices.ContainsFunc(s.Steps, func(other spec.Step) bool { return breaksWatches(other) && overlap(pause, other) })
	})
}

func pausesFeed(step spec.Step) bool {
	d, ok := step.Action.(spec.Disruption)
	target := strings.TrimPrefix(string(d.Target), "kubelet/")
	return ok && d.Kind == spec.VerbPause && strings.Contains(target, "/") && !strings.HasSuffix(target, "/workers") && !strings.HasSuffix(target, "/loop")
}

func breaksWatches(step spec.Step) bool {
	d, ok := step.Action.(spec.Disruption)
	return ok && (d.Kind == spec.VerbDisconnect || d.Kind == spec.VerbPartition || d.Target == spec.APIServer)
}

// overlap reports whether two faults can hold at once. One with a trigger can come at any later time.
func overlap(a, b spec.Step) bool {
	before := func(a, b spec.Step) bool { return a.When == nil && fault.End(a) < b.At }
	return !before(a, b) && !before(b, a)
}
