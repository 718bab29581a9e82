package compare

import (
	"testing"
	"time"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

func kubeletEvent(id, cause sim.EventID, ms time.Duration, kind spec.Event, object string) sim.Event {
	return sim.Event{ID: id, Cause: cause, At: ms * time.Millisecond, Kind: sim.Kind(kind), Actor: "kubelet/n", Object: object}
}

func TestOnlyAWriteThatTheModelsLackMisleadsATrigger(t *testing.T) {
	s := parse(t, "nodes: [n]\nsteps: [{at: 10s, when: {event: source.read, nth: 2}, after: 1s, restart: kubelet/n}]")
	events := []sim.Event{
		kubeletEvent(1, 0, 11_000, spec.APIUpdated, "pod/web"), kubeletEvent(2, 1, 11_000, spec.SourceRead, "kubelet/n/api"),
		kubeletEvent(3, 0, 12_000, spec.APIUpdated, "pod/web"), kubeletEvent(4, 3, 12_000, spec.SourceRead, "kubelet/n/api"),
	}
	for name, c := range map[string]struct {
		unmodelled, at time.Duration
		nth            int
	}{
		"neither":    {0, 10 * time.Second, 2},
		"the first":  {11 * time.Second, 10 * time.Second, 1},
		"the second": {12 * time.Second, 13 * time.Second, 0},
	} {
		step, nth := discountingExtraWrites(&evidence{scenario: s, events: events, unmodelled: []time.Duration{c.unmodelled}}).Steps[0], 0
		if step.When != nil {
			nth = step.When.Nth
		}
		if step.At != c.at || nth != c.nth {
			t.Errorf("%s: the step is at %s, after %d events", name, step.At, nth)
		}
	}
}

func TestOnlyAnUpdateThatStillWaitsIsInterrupted(t *testing.T) {
	sent, taken := kubeletEvent(1, 0, 0, spec.ConfigSent, ""), kubeletEvent(2, 1, 1, spec.ConfigTaken, "")
	fault := func(ms time.Duration) sim.Event { return kubeletEvent(3, 0, ms, spec.VerbRestart.Event(), "") }
	for name, c := range map[string]struct {
		events []sim.Event
		want   int
	}{
		"behind a cleanup":      {[]sim.Event{sent, fault(50)}, 1},
		"taken":                 {[]sim.Event{sent, taken, fault(50)}, 0},
		"within a handoff":      {[]sim.Event{sent, fault(0)}, 0},
		"behind something else": {[]sim.Event{sent, fault(500)}, 0},
	} {
		recast := pausingForCleanups(&evidence{scenario: &spec.Scenario{}, events: c.events})
		if len(recast.Steps) != c.want {
			t.Errorf("%s: %d pauses, want %d", name, len(recast.Steps), c.want)
		}
	}
}
