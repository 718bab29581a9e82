package compare

import (
	"testing"
	"time"

	"example.com/simrun/model/internal/podhistory"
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
		pods := &podhistory.History{Unmodelled: []time.Duration{c.unmodelled}}
		step, nth := discountingExtraWrites(&evidence{scenario: s, events: events, pods: pods}).Steps[0], 0
		if step.When != nil {
			nth = step.When.Nth
		}
		if step.At != c.at || nth != c.nth {
			t.Errorf("%s: the step is at %s, after %d events", name, step.At, nth)
		}
	}
}
