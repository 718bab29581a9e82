package shrink

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

func parse(t *testing.T, text string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("test.yaml", []byte("apiVersion: simrun/v1\nkind: Scenario\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func try(t *testing.T, s *spec.Scenario, seed uint64) Attempt {
	return Try(t.Context(), cluster.Models{}, s, cluster.Options{Settings: s.Base.Settings(), Checks: s.Base.Checks, Chooser: sim.Seed(seed)})
}

// failing is the first run of a scenario that fails.
func failing(t *testing.T, text string) Case {
	t.Helper()
	s := parse(t, text)
	for seed := uint64(1); seed <= 50; seed++ {
		attempt := try(t, s, seed)
		if len(attempt.Reasons) > 0 {
			return Case{Scenario: s, Variant: s.Base, Seed: seed, Reason: attempt.Reasons[0]}
		}
	}
	t.Fatalf("nothing breaks in:\n%s", text)
	return Case{}
}

// cast is a scenario's text from its nodes on.
func cast(s *spec.Scenario) string {
	_, text, _ := strings.Cut(string(spec.Marshal(s)), "\nnodes:\n")
	return "nodes:\n" + text
}

// twoKills has a rejection that takes two steps, then a kill that takes one.
const twoKills = `checks: [no-premature-kill]
nodes: [{name: a, labels: {zone: a}}, {name: b}]
pods: [{name: web, node: a, nodeSelector: {zone: a}}, {name: logs, node: b, source: file}]
steps:
  - {at: 12345ms, set: node/a, labels: {zone: b}}
  - {at: 47s, restart: kubelet/a, for: 3700ms}
  - {at: 100s, corrupt: pod/logs, for: 47s}
duration: 5m
`

func TestShrinkReachesTheLeastScenario(t *testing.T) {
	for name, c := range map[string]struct{ given, want string }{
		"the first of two causes, though the second is smaller": {twoKills, `nodes:
  - {name: a, labels: {zone: a}}
pods:
  - {name: web, node: a, nodeSelector: {zone: a}}
steps:
  - {at: 10s, set: node/a, labels: {zone: b}}
  - {at: 10s, restart: kubelet/a}
`},
		"a workload's replicas and template": {`checks: [no-surplus-pods]
settings: {cacheSync: skip}
replicaSets: [{name: web, replicas: 2, cpu: 1, minReadySeconds: 3}]
services: [{name: web, type: LoadBalancer}]
steps:
  - {at: 3s, set: rs/web, replicas: 7}
  - {at: 61500ms, restart: replicaset-controller}
  - {at: 61500ms, delay: replicaset-controller/pods, for: 45s}
`, `nodes:
  - {name: node-1}
replicaSets:
  - {name: web}
steps:
  - {at: 10s, restart: replicaset-controller}
`},
		"an expectation, with the edit that it waits for": {`pods: [{name: web, node: a}, {name: db, node: a}]
steps:
  - {at: 2s, crash: pod/db}
  - {at: 5s, delay: kubelet/a/api, for: 50s}
  - {at: 6s, set: pod/web, image: v2}
  - {at: 30s, expect: pod/web, images: {v2: 1}}
`, `nodes:
  - {name: a}
pods:
  - {name: web, node: a}
steps:
  - {at: 0s, delay: kubelet/a/api, for: 30s}
  - {at: 6s, set: pod/web, image: v2}
  - {at: 30s, expect: pod/web, images: {v2: 1}}
`},
	} {
		t.Run(name, func(t *testing.T) {
			given := failing(t, c.given)
			before := string(spec.Marshal(given.Scenario))
			r, ok := Shrink(t.Context(), cluster.Models{}, given)
			if !ok {
				t.Fatal("it did not fail again")
			}
			if diff := cmp.Diff(c.want, cast(r.Scenario)); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
			if string(spec.Marshal(given.Scenario)) != before {
				t.Error("the given scenario was changed")
			}
			hits := 0
			for run := range uint64(r.Scenario.Runs) {
				attempt := try(t, r.Scenario, 1000+run)
				if attempt.Has(given.Reason) {
					hits++
				}
			}
			if hits < expectedHits {
				t.Errorf("with other seeds it fails for its reason in %d of %d runs", hits, r.Scenario.Runs)
			}
		})
	}
}

func TestShrinkSaysWhenARunDoesNotFailAgain(t *testing.T) {
	c := failing(t, twoKills)
	c.Reason.Class = "another"
	r, ok := Shrink(t.Context(), cluster.Models{}, c)
	if ok {
		t.Errorf("shrunk to:\n%s", spec.Marshal(r.Scenario))
	}
}

func TestAnInterruptedShrinkKeepsTheFailingRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	c := failing(t, twoKills)
	r, ok := Shrink(ctx, cluster.Models{}, c)
	if !ok || r.Scenario.Seed != c.Seed || cast(r.Scenario) != cast(c.Scenario) {
		t.Errorf("%v, %+v", ok, r.Scenario)
	}
}

// Saved shards hold reasons, so neither the names nor the bits may change.
func TestAReasonKeepsItsFormat(t *testing.T) {
	text, err := json.Marshal(Reason{Invariant: spec.Converges, Role: "kubelet", Class: "class", Mishaps: 33}.Core())
	if want := `{"Invariant":"converges","Role":"kubelet","Class":"class","Mishaps":1}`; err != nil || string(text) != want {
		t.Errorf("%s, %v", text, err)
	}
	for bit, event := range []spec.Event{
		spec.ExpectationsErased, spec.ExpectationsAbandoned, spec.ControllerIgnored, spec.WatchDropped,
		spec.APIFailed, spec.ProcessStarted, spec.SourceSeen,
	} {
		if mishaps[event] != 1<<bit {
			t.Errorf("%s is %d, and was %d", event, mishaps[event], 1<<bit)
		}
	}
}

func TestAPaceGivesAStreamOnePlace(t *testing.T) {
	const first, second, otherStream = 1<<32 + 1, 1<<32 + 2, 2<<32 + 1
	differs := false
	for p := range pace(10) {
		one := p.Between(first, 0, time.Second)
		if again := p.Between(second, 0, 2*time.Second); (again - 2*one).Abs() > 2 {
			t.Errorf("pace %d draws %s of a second, and then %s of two", p, one, again)
		}
		differs = differs || p.Between(otherStream, 0, time.Second) != one
	}
	if !differs {
		t.Error("every stream has the same place")
	}
}

func TestTrialsBeginWithRunsThatFail(t *testing.T) {
	given := failing(t, twoKills)
	r, _ := Shrink(t.Context(), cluster.Models{}, given)
	if len(r.paces) != wantedPaces {
		t.Fatalf("it was shrunk at %d paces", len(r.paces))
	}
	for _, chooser := range r.Trials()[:wantedPaces+1] {
		options := cluster.Options{Settings: r.Scenario.Base.Settings(), Checks: r.Scenario.Base.Checks, Chooser: chooser}
		if !Try(t.Context(), cluster.Models{}, r.Scenario, options).Has(given.Reason) {
			t.Errorf("%#v passes", chooser)
		}
	}
}
