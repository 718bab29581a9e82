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
	s := parse(t, "nodes: [n]\nsteps: [{at: 10s, when: {event: source.read}, after: 1s, restart: kubelet/n}]")
	for written, want := range map[time.Duration]time.Duration{10_100: 11_110 * time.Millisecond, 15_000: 10 * time.Second} {
		recast := firingAsTheRealTriggers(&evidence{scenario: s, events: []sim.Event{
			kubeletEvent(1, 0, 10_000, spec.SourceSeen, "kubelet/n/api"),
			kubeletEvent(2, 0, written, spec.APIUpdated, "pod/web"),
			kubeletEvent(3, 2, written+10, spec.SourceRead, "kubelet/n/api"),
		}})
		if got := recast.Steps[0].At; got != want {
			t.Errorf("after a write at %dms the step is at %s, want %s", written, got, want)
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
