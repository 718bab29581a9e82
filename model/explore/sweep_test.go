package explore_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/simrun/model/explore"
	"example.com/simrun/scenarios/spec"
)

// windowSweep moves an expectation that fails only while a pod is gone: from 12.3s up to 17.8s.
func windowSweep(t *testing.T, from, to time.Duration) explore.SweepOptions {
	return explore.SweepOptions{From: from, To: to, With: func(value time.Duration) (*spec.Scenario, spec.Variant) {
		s, err := spec.Parse("window", fmt.Appendf(nil, `
apiVersion: simrun/v1
kind: Scenario
runs: 2
replicaSets: [{name: web}]
steps:
  - {at: 12.3s, set: rs/web, replicas: 0}
  - {at: 17.8s, set: rs/web, replicas: 1}
  - {at: %s, expect: rs/web, replicas: 1}`, spec.FormatDuration(value)))
		if err != nil {
			t.Fatal(err)
		}
		return s, s.Base
	}}
}

func TestSweepFindsBothEdges(t *testing.T) {
	r, err := explore.Sweep(t.Context(), windowSweep(t, 0, 30*time.Second))
	if err != nil || r.HarmStarts == nil {
		t.Fatalf("%+v, %v", r, err)
	}
	if starts, ends := time.Duration(*r.HarmStarts), time.Duration(*r.HarmEnds); starts != 12300*time.Millisecond || ends != 17700*time.Millisecond {
		t.Errorf("harm is from %s to %s", starts, ends)
	}
	for i, p := range r.Points {
		want := 0
		if *r.HarmStarts <= p.Value && p.Value <= *r.HarmEnds {
			want = 2
		}
		if p.Runs != 2 || p.Violating != want || p.Violated[spec.Expectation] != want || i > 0 && p.Value <= r.Points[i-1].Value {
			t.Errorf("point %d is %+v", i, p)
		}
	}
}

func TestSweepStartsWithRoundValues(t *testing.T) {
	for _, c := range []struct {
		from, to time.Duration
		points   int
		want     string
	}{
		{time.Millisecond, 50 * time.Millisecond, 0, "1ms 5ms 10ms 15ms 20ms 25ms 30ms 35ms 40ms 45ms 50ms"},
		{0, 7 * time.Second, 0, "0s 1s 2s 3s 4s 5s 6s 7s"},
		{time.Minute, 330 * time.Second, 0, "1m 1m30s 2m 2m30s 3m 3m30s 4m 4m30s 5m 5m30s"},
		{0, 10 * time.Minute, 0, "0s 1m 2m 3m 4m 5m 6m 7m 8m 9m 10m"},
		{time.Second, 2 * time.Second, 5, "1s 1.25s 1.5s 1.75s 2s"},
		{0, 2, 9, "0s 1ns 2ns"},
	} {
		o := windowSweep(t, c.from, c.to)
		o.Points = c.points
		r, err := explore.Sweep(t.Context(), o)
		var values []string
		for _, p := range r.Points {
			values = append(values, spec.FormatDuration(time.Duration(p.Value)))
		}
		if got := strings.Join(values, " "); err != nil || got != c.want || r.HarmStarts != nil {
			t.Errorf("got %s (%v), want %s and no harm", got, err, c.want)
		}
	}
}

func TestSweepCountsRunsWithNoVerdictApart(t *testing.T) {
	o := windowSweep(t, 13*time.Second, 14*time.Second)
	o.Points, o.Budget = 2, 1
	r, err := explore.Sweep(t.Context(), o)
	if err != nil || r.Points[0].Runs != 0 || r.Points[0].Undecided != 2 {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestSweepKeepsItsPointsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o := windowSweep(t, 0, time.Second)
	o.Progress = func(int) { cancel() }
	if r, err := explore.Sweep(ctx, o); !errors.Is(err, context.Canceled) || len(r.Points) != 1 {
		t.Errorf("%+v, %v", r, err)
	}
}
