package operator

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/operator/internal/example"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// echo copies a Site's replicas to its status.
func echo() Operator {
	op := onSite(func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		if site.Status.Ready == site.Spec.Replicas {
			return done(nil)
		}
		site.Status.Ready = site.Spec.Replicas
		return done(c.Status().Update(ctx, site))
	})
	op.Skip = []string{"same-end-state"}
	return op
}

// record plays a scenario's text, and returns what the operator did from 10s on.
func record(t *testing.T, text string, op Operator) []sim.Event {
	t.Helper()
	s, err := newRig(t, []Operator{op})
	if err != nil {
		t.Fatal(err)
	}
	trace := &sim.Trace{}
	outcome := s.Play(t.Context(), load(t, write(t, head+text), op), cluster.Options{Settings: spec.Modern.Settings(), Chooser: sim.Seed(1), Trace: trace})
	if outcome.Err != nil || len(outcome.Findings) > 0 {
		t.Fatal(outcome.Err, outcome.Findings)
	}
	if warnings := strings.Join(outcome.Warnings(), "\n"); strings.Contains(warnings, "nothing") || strings.Contains(warnings, "goroutines") {
		t.Error(warnings)
	}
	return slices.DeleteFunc(trace.Events, func(e sim.Event) bool { return e.Actor != "operator/op" || e.At < 10*time.Second })
}

// Each fault begins at 10s, just as the Site is scaled. The test is of what the
// operator meets, reads apart, and of the second in which it answers.
func TestEachFaultReachesAnOperator(t *testing.T) {
	const answer = "operator.reconcile api.updated operator.reconcile"
	for _, c := range []struct {
		fault, events string
		from, to      time.Duration
	}{
		{"create: node/spare", answer, 10, 10},
		{"delay: operator/op/sites, for: 5s", answer, 15, 15},
		{"pause: operator/op/sites, for: 5s", answer, 15, 15},
		{"pause: operator/op/workers, for: 5s", answer, 15, 15},
		{"pause: operator/op, for: 5s", answer, 15, 15},
		{"restart: operator/op, for: 5s", "process.started informer.listed " + answer, 15, 15},
		{"disconnect: operator/op/sites, for: 5s", "watch.broken informer.relisted " + answer, 15, 40},
		{"outage: apiserver, for: 500ms", "watch.broken api.failed " + answer, 10, 12},
		{"fail: operator/op, verb: update, resource: sites", "operator.reconcile api.failed " + answer, 10, 10},
		{"fail: operator/op, verb: update, applied: true", "operator.reconcile api.updated api.failed operator.reconcile", 10, 10},
		{"drop: operator/op/sites, event: updated", "watch.dropped", 0, 0},
	} {
		t.Run(c.fault, func(t *testing.T) {
			steps := fmt.Sprintf("steps: [{at: 10s, %s}, {at: 10s, set: site.example.com/blog, spec: {replicas: 2}}]", c.fault)
			var kinds []string
			var answered time.Duration
			for _, e := range record(t, blog+steps, echo()) {
				if e.Kind == sim.Kind(spec.APIUpdated) {
					answered = e.At / time.Second
				}
				if e.Kind != sim.Kind(spec.OperatorRead) {
					kinds = append(kinds, string(e.Kind))
				}
			}
			if got := strings.Join(slices.Compact(kinds), " "); !strings.HasPrefix(got, c.events) || answered < c.from || answered > c.to {
				t.Errorf("answered in second %d, after\n%s\nwant %d to %d, after\n%s", answered, got, c.from, c.to, c.events)
			}
		})
	}
}

func TestACrashRunsNoErrorHandling(t *testing.T) {
	var attempts, handled int
	op := onSite(func(_ context.Context, c client.Client, _ *example.Site) (reconcile.Result, error) {
		attempts++
		// As in older reconcilers, the call does not get the reconcile's context.
		if client.IgnoreAlreadyExists(c.Create(context.TODO(), configMap("made"))) != nil {
			handled++
		}
		return done(nil)
	})
	op.Skip = []string{"same-end-state"}
	breaks(t, play(t, blog+"steps: [{when: {event: api.created}, restart: operator/op}]", op))
	if attempts != 2 || handled != 0 {
		t.Errorf("%d attempts, of which %d saw an error; want 2 and 0", attempts, handled)
	}
}

// A crash may come at any point of a manager's start, and leaves nothing behind.
func TestACrashDuringTheStart(t *testing.T) {
	op := busy()
	op.Name = "op"
	for _, at := range []string{"0s", "200us", "1ms", "5ms", "30ms", "101ms", "150ms", "205ms"} {
		record(t, blog+"duration: 20s\nsteps: [{at: "+at+", restart: operator/op}]", op)
	}
}

// With its caches cut off for two minutes, a manager gives up, and is started again.
func TestAManagerThatExitsIsRestarted(t *testing.T) {
	var story strings.Builder
	for _, e := range record(t, blog+"steps: [{at: 0s, disconnect: operator/op/sites, for: 125s}]", echo()) {
		story.WriteString(e.Message() + "\n")
	}
	tells(t, story.String(), `exits: .*timed out waiting for cache`, `starts again`, `updates site.example.com/blog`)
}
