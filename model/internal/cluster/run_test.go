package cluster

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// play runs a scenario once. It returns the events too, as "TIME KIND OBJECT".
func play(t *testing.T, text string, o Options) (outcome *Outcome, events []string) {
	t.Helper()
	s, err := spec.Parse("test", []byte("apiVersion: simrun/v1\nkind: Scenario\n"+text), spec.WithProcesses("operator/guest"))
	if err != nil {
		t.Fatal(err)
	}
	o.Settings, o.Chooser = s.Base.Settings(), sim.Seed(1)
	o.Observe = func(e sim.Event) { events = append(events, fmt.Sprint(e.At, " ", e.Kind, " ", e.Object)) }
	outcome = Play(t.Context(), s, o)
	return outcome, events
}

// Every verb of the format that is no fault has an action, and no other does.
func TestEveryVerbHasAnAction(t *testing.T) {
	count := 0
	for _, event := range spec.Events() {
		if verb, ok := strings.CutPrefix(string(event), "action."); ok {
			count++
			if actions[spec.Verb(verb)] == nil {
				t.Errorf("%s has no action", verb)
			}
		}
	}
	if count != len(actions) {
		t.Errorf("%d actions for %d verbs", len(actions), count)
	}
}

// At 0s everything runs and is ready, so that with no steps nothing happens at all.
func TestStartIsSettled(t *testing.T) {
	o, events := play(t, `duration: 10m
pods: [free, {name: bound, node: n}, {name: static, node: n, source: file}]
replicationControllers: [{name: rc, replicas: 2}]
deployments: [{name: d, replicas: 3, history: [{image: v0}]}]
services: [s]`, Options{Checks: spec.KnownInvariants()})
	if len(events) > 0 || len(o.Findings) > 0 || o.End != 10*time.Minute || o.Err != nil {
		t.Errorf("events %q, outcome %+v", events, o)
	}
	all := o.Summaries()
	got := []int{all["pod/free"].Ready, all["pod/bound"].Starts, all["pod/static"].Running, all["rc/rc"].MinReady, all["deployment/d"].Revisions[2], all["service/s"].Balancers}
	if want := []int{1, 1, 1, 2, 3, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Steps fire by time and then in file order. A trigger fires once, ahead of the rest.
func TestOrderOfSteps(t *testing.T) {
	_, events := play(t, `duration: 1m
pods: [{name: a, node: n}, {name: b, node: n}, {name: c, node: n}]
steps:
  - {at: 3s, set: pod/a, labels: {k: "3"}}
  - {at: 1s, set: pod/b, labels: {k: "1"}}
  - {at: 1s, set: pod/a, labels: {k: "1"}}
  - {when: action.set, expect: pod/a, running: 1}
  - {when: {event: action.set, object: pod/a, nth: 2}, expect: pod/b, running: 1}
  - {at: 2s, when: action.set, after: 5s, expect: pod/c, running: 1}
  - {when: {event: action.set, actor: kubelet/n}, delete: pod/c}`, Options{})
	got := slices.DeleteFunc(events, func(e string) bool { return !strings.Contains(e, "action.") })
	want := []string{"1s action.set pod/b", "1s action.expect pod/a", "1s action.set pod/a", "3s action.set pod/a", "3s action.expect pod/b", "8s action.expect pod/c"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// A run warns of a crowded start, and of each step that came to nothing.
func TestWarnings(t *testing.T) {
	o, _ := play(t, `nodes: [{name: n, cpu: 1}]
pods: [{name: big, node: n, cpu: 2}]
deployments: [{name: d, replicas: 0}]
steps:
  - {at: 1s, create: pod/big}
  - {at: 1s, rollback: deployment/d}
  - {at: 1s, crash: pod, of: deployment/d}
  - {when: pod.exited, restart: scheduler}
  - {at: 1s, restart: scheduler}`, Options{})
	want := []string{
		"pod/big runs at 0s, though it does not fit n",
		"line 7: create pod/big did nothing: already exists",
		"line 8: rollback deployment/d did nothing: there is no such revision",
		"line 9: crash deployment/d touched nothing",
		"line 10: restart scheduler never fired",
	}
	if got := o.Warnings(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

const lateScaleUp = "duration: 10s\nreplicaSets: [r]\nsteps: [{at: 9s, pause: scheduler, for: 1h}, {at: 9s, set: rs/r, replicas: 3}, {when: pod.ready, delete: rs/r}]"

// At the duration faults end and triggers lapse. The run goes on until it has settled.
func TestSettling(t *testing.T) {
	o, _ := play(t, lateScaleUp, Options{Checks: spec.KnownInvariants()})
	if ready := o.Summaries()["rs/r"].Ready; ready != 3 || o.End <= 10*time.Second || o.End > 20*time.Second || len(o.Findings) > 0 {
		t.Errorf("%d pods are ready: %+v", ready, o)
	}
}

// A run that uses up its budget reaches no verdict, so its end is not judged.
func TestBudget(t *testing.T) {
	o, _ := play(t, lateScaleUp, Options{Checks: spec.KnownInvariants(), Budget: 10})
	if !errors.Is(o.Err, ErrBudget) || o.Steps != 10 || len(o.Findings) > 0 {
		t.Errorf("%+v", o)
	}
}

// Only the checks that are asked for are reported, besides expect.
func TestChecks(t *testing.T) {
	const leaky = `settings: {balancerCleanup: on-event}
services: [s]
steps: [{at: 1s, drop: service-controller/services}, {at: 2s, delete: service/s}, {at: 9s, expect: service/s, balancers: 0}]`
	o, _ := play(t, leaky, Options{Checks: []spec.Invariant{spec.NoLeak}})
	if !o.Breaks(spec.NoLeak) || !o.Breaks(spec.Expectation) || o.Breaks(spec.CachesConverge) {
		t.Errorf("findings: %+v", o.Findings)
	}
}

// visitor is an Extension whose guest is busy until 70s.
type visitor struct {
	stage *Stage
	lives []string
}

func (v *visitor) Attach(s *Stage) {
	v.stage = s
	s.AddGuest(v)
	s.AddWarnings(func() []string { return v.lives })
	s.Judge.Add("user/late", alarm{})
}

// alarm is a checker that reports at 70s.
type alarm struct{}

func (alarm) Attach(run *invariant.Run) {
	run.Kernel.Process("alarm").Thread().At(70*time.Second, func() { run.Report(invariant.Finding{}) })
}

func (v *visitor) note(what string) {
	v.lives = append(v.lives, fmt.Sprint(v.stage.Kernel.Elapsed(), " ", what))
}
func (v *visitor) Name() string           { return "operator/guest" }
func (v *visitor) Start(*controller.Host) { v.note("start") }
func (v *visitor) Stop()                  { v.note("stop") }
func (v *visitor) Idle() bool             { return v.stage.Kernel.Elapsed() >= 70*time.Second }

// Faults reach a guest, the run waits for it, and its findings and warnings count.
func TestExtension(t *testing.T) {
	o, _ := play(t, "duration: 1m\npods: [a]\nsteps: [{at: 5s, restart: operator/guest, for: 2s}]", Options{Extension: &visitor{}})
	if got, want := o.Warnings(), []string{"0s start", "5s stop", "7s start"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if !o.Breaks("user/late") || o.End != 70*time.Second {
		t.Errorf("%+v", o)
	}
}

// A stale step has the store keep as much history as it needs, however busy the cluster is.
func TestStaleReplicaFarBehind(t *testing.T) {
	text := "pods: [{name: busy, node: n}]\nsteps:\n- {at: 9s, create: pod/late, node: n}\n"
	for i := range 200 {
		text += fmt.Sprintf("- {at: %ds, set: pod/busy, labels: {k: v%[1]d}}\n", 10+5*i)
	}
	text += "- {at: 20m, stale: kubelet/n/api, by: 19m59s, for: 1m}\n- {at: 20m, restart: kubelet/n, for: 100ms}"
	_, events := play(t, text, Options{})
	if !slices.ContainsFunc(events, func(e string) bool { return strings.HasSuffix(e, "pod.killed pod/late") }) {
		t.Error("the replica knew of a pod that was made after its time")
	}
}

// restCounter is an Extension that counts the steps which fire while the controllers are idle.
type restCounter int

func (c *restCounter) Attach(s *Stage) { s.Judge.Add("user/rests", restChecker{c}) }

type restChecker struct{ count *restCounter }

func (c restChecker) Attach(run *invariant.Run) { run.OnRest(func() { *c.count++ }) }

// Checkers hear of a step only if it finds the controllers idle: here the first and the last.
func TestRest(t *testing.T) {
	var rests restCounter
	play(t, "replicaSets: [r]\nsteps: [{at: 1s, set: rs/r, replicas: 2}, {at: 1s, set: rs/r, replicas: 1}, {at: 30s, set: rs/r, replicas: 3}]", Options{Extension: &rests})
	if rests != 2 {
		t.Errorf("%d rests, want 2", rests)
	}
}
