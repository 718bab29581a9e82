package compare

import (
	"testing"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

func steeredBy(waits podhistory.Waits, now time.Duration) *attempt {
	return &attempt{branches: []branch{{seed: 1}}, helm: helm{
		course: courseOf(waits), now: func() time.Duration { return now }, used: map[uint64]bool{},
	}}
}

func TestASteeredWaitEndsWithTheRealOneButKeepsToItsRange(t *testing.T) {
	const s = time.Second
	waits := podhistory.Waits{Draws: []podhistory.Draw{{Key: 1, Low: s, High: 3 * s, Chosen: 2 * s, At: 10 * s}}}
	for now, want := range map[time.Duration]time.Duration{10 * s: 2 * s, 10*s + s/2: s + s/2, 12 * s: s, 8 * s: 3 * s} {
		if got := steeredBy(waits, now).Between(7, s, 3*s); got != want {
			t.Errorf("from %s it is %s, not %s", now, got, want)
		}
	}
}

func TestASteeredBackOffEndsAtARequestOfItsFeed(t *testing.T) {
	a := steeredBy(podhistory.Waits{Requests: map[string][]time.Duration{"kubelet/a/api": {time.Second, 41 * time.Second}}}, time.Second)
	k := sim.New(a, nil)
	client := api.NewServer(k, timing.New(spec.Modern.Settings())).Client(k.Process("kubelet/a"))
	timers := client.Feed("api").Timers()
	if got := timers.Draw(sim.Latency{Site: timing.Jitter, Min: 30 * time.Second, Max: time.Minute}); got != 40*time.Second || a.helm.strayed != 0 {
		t.Errorf("it is %s, and %d strayed", got, a.helm.strayed)
	}
	if got := timers.Draw(sim.Latency{Site: timing.Jitter, Min: time.Second, Max: 2 * time.Second}); got > 2*time.Second || a.helm.strayed != 1 {
		t.Errorf("with no request in its range it is %s, and %d strayed", got, a.helm.strayed)
	}
}
