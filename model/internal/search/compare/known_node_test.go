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

func TestOnlyAPodThatWasKeptWaitingAwaitedServices(t *testing.T) {
	pod := func(ms time.Duration, kind spec.Event) sim.Event { return kubeletEvent(0, 0, ms, kind, "pod/web") }
	start, noServices := kubeletEvent(0, 0, 5_000, spec.ProcessStarted, ""), kubeletEvent(0, 0, 5_000, spec.APIFailed, "kubelet/n/services")
	hasPods, reported := kubeletEvent(0, 0, 6_000, spec.SourceSeen, "kubelet/n/api"), pod(6_000, spec.APIUpdated)
	for name, c := range map[string]struct {
		events []sim.Event
		want   bool
	}{
		"started late":             {[]sim.Event{start, noServices, hasPods, reported, pod(17_000, spec.PodStarting)}, true},
		"started at once":          {[]sim.Event{start, noServices, hasPods, reported, pod(6_100, spec.PodStarting)}, false},
		"late, with Services":      {[]sim.Event{start, hasPods, reported, pod(17_000, spec.PodStarting)}, false},
		"had exited, started late": {[]sim.Event{pod(1_000, spec.PodExited), start, noServices, hasPods, pod(17_000, spec.PodStarting)}, true},
		"ran on, and exited later": {[]sim.Event{pod(1_000, spec.PodStarted), start, noServices, hasPods, pod(16_000, spec.PodExited), pod(17_000, spec.PodStarting)}, false},
		"stopped, and started":     {[]sim.Event{start, noServices, hasPods, reported, pod(7_000, spec.PodStopped), pod(17_000, spec.PodStarting)}, false},
		"removed, never started":   {[]sim.Event{start, noServices, hasPods, reported, pod(17_000, spec.APIDeleted)}, true},
		"removed, once rejected":   {[]sim.Event{start, noServices, hasPods, pod(6_000, spec.PodRejected), reported, pod(17_000, spec.APIDeleted)}, false},
		"removed, once stopped":    {[]sim.Event{start, noServices, hasPods, reported, pod(16_000, spec.PodStopped), pod(17_000, spec.APIDeleted)}, false},
	} {
		if got := awaitedServices(&evidence{events: c.events}); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
