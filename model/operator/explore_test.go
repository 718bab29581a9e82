package operator

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"example.com/simrun/model/operator/internal/example"
	"example.com/simrun/model/operator/internal/pool"
	"example.com/simrun/scenarios/spec"
)

const lostMark = "same-end-state: metadata.annotations.changed of configmap/settings is missing"

// twoMistakes loses a mark in a crash, and keeps a grudge after a failed write.
func twoMistakes() Operator {
	op, other := restarter(false), onSite(func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		secret := &corev1.Secret{ObjectMeta: configMap("key").ObjectMeta}
		err := client.IgnoreAlreadyExists(c.Create(ctx, secret))
		if err != nil {
			site.Status.Server = "degraded"
			err = errors.Join(err, c.Status().Update(ctx, site))
		}
		return done(err)
	})
	first := op.Setup
	op.Setup = func(mgr manager.Manager) error { return errors.Join(first(mgr), other.Setup(mgr)) }
	op.Faults, op.Budget = []Family{Crashes, FailedWrites}, 5*time.Minute
	return op
}

func TestExploreReportsEachCauseOnce(t *testing.T) {
	op := twoMistakes()
	op.Out = t.TempDir()
	v := examine(t, write(t, head+resized), []Operator{op}, (*rig).explore)
	tells(t, v.text, `2 findings in \d+ systematic`, `run 2 broke`, `sets \{"spec":\{"replicas":2\}\} on site`, `dies part-way`, `Accept: \[\]string\{"`+lostMark,
		`request to create secrets .* failed`, `Accept: \[\]string\{"same-end-state: status.server of site.example.com/NAME is extra"\}`)
	if files, _ := filepath.Glob(filepath.Join(op.Out, "*.yaml")); len(files) != 2 || !v.failed {
		t.Errorf("saved %q, and failed is %t", files, v.failed)
	}
}

func TestACauseIsToldByItsOwnSymptom(t *testing.T) {
	op := keeps(func(s *example.Site) *corev1.ConfigMap {
		late := fmt.Sprint(time.Now().Second() > 10)
		return configMap(s.Name, "a", late, "b", late)
	})
	op.Out, op.Faults = t.TempDir(), []Family{LostReplies}
	x := searched(t, write(t, head+blog+"steps: [{at: 0s, restart: operator/op, for: 20s}]"), op, 0)
	if len(x.causes) != 1 {
		t.Fatal(x.summary())
	}
	slices.Reverse(x.causes[0].symptoms)
	tells(t, x.publishAll([]*exploration{x}), `VIOLATION +at the end, data.b of .*also wrong: data.a`)
}

func TestAcceptedFindingsHideNoOthers(t *testing.T) {
	op, file := twoMistakes(), write(t, head+resized)
	op.Accept = []string{lostMark, "user/no-orphan"}
	tells(t, searched(t, file, op, 0).summary(), `1 finding`, `status.server`, `accepted, and seen in [1-9]\d* runs?: `+lostMark, `seen in 0 runs: no-orphan`)
	op.Accept = []string{"same-end-state"}
	tells(t, searched(t, file, op, 0).summary(), `no finding`)
}

func TestCausesDoNotDependOnTheOrderOfRuns(t *testing.T) {
	seen := func(number int, classes ...string) sighting {
		s := sighting{number: number}
		for _, class := range classes {
			s.symptoms = append(s.symptoms, symptom{Check: "user/check", Class: class})
		}
		return s
	}
	sightings := []sighting{seen(0, "always"), seen(1, "always", "a", "b"), seen(2, "always", "b", "c"), seen(3, "always", "d"), seen(4, "always")}
	for range 2 {
		var c caseload
		for _, s := range sightings {
			c.add(s)
		}
		var got []string
		for _, cause := range c.causes {
			got = append(got, cause.symptoms[0].Class)
		}
		if want := []string{"always", "a", "d"}; !slices.Equal(got, want) {
			t.Errorf("the causes are %q, want %q", got, want)
		}
		slices.Reverse(sightings)
	}
}

func TestFaultsChoosesTheFamilies(t *testing.T) {
	op := restarter(true)
	op.Faults = []Family{LostReplies}
	x := searched(t, write(t, head+resized), op, 0)
	for n := 1; n < 50; n++ {
		for _, step := range x.plan.At(n).Scenario.Steps {
			if fail, _ := step.Action.(spec.Fail); step.Line == 0 && !fail.Applied {
				t.Errorf("run %d has %+v", n, step.Action)
			}
		}
	}
	tells(t, x.summary(), `no finding in 3 systematic`)
}

func TestChangedCountsFindWhatTheStoryDoesNot(t *testing.T) {
	op, file := replicator(true), write(t, head+blog)
	op.Faults = []Family{Crashes, FailedWrites, LaggingCaches}
	tells(t, searched(t, file, op, 0).summary(), `no finding`)
	op.Faults = []Family{ChangedCounts}
	tells(t, searched(t, file, op, 0).summary(), `1 finding`, `no-excess-children: too many of configmap/NAME-\*`)

	sound := replicator(false)
	sound.Faults, sound.AtEnd = op.Faults, map[string]Check{"one": func(ctx context.Context, truth client.Reader) error {
		return truth.Get(ctx, client.ObjectKey{Namespace: "default", Name: "blog-00"}, &corev1.ConfigMap{})
	}}
	x := searched(t, file, sound, 0)
	tells(t, x.summary(), `no finding`)
	var plans strings.Builder
	for _, trial := range x.plan.Systematic {
		plans.Write(spec.Marshal(trial.Scenario))
	}
	tells(t, plans.String(), `replicas: 11`, `replicas: 11.*\n.*delay.*\n.*replicas: 1\b`, `delay.*\n.*replicas: 2.*\n.*replicas: 3`, `replicas: 0`)
}

// Without the change of size the check fails too, and only under a fault, but for another reason.
func TestShrinkingKeepsTheActionsThatTheFailureNeeds(t *testing.T) {
	op := onSite(func(ctx context.Context, c client.Client, site *example.Site) (reconcile.Result, error) {
		if time.Now().Second() < 5 {
			return done(adopt(ctx, c, site, configMap("prompt")))
		}
		return done(nil)
	})
	op.Out, op.Faults, op.Budget, op.Skip = t.TempDir(), []Family{LostReplies}, 5*time.Minute, []string{"same-end-state"}
	op.AtEnd = map[string]Check{"prompt": func(ctx context.Context, truth client.Reader) error {
		var site example.Site
		err := truth.Get(ctx, client.ObjectKey{Namespace: "default", Name: "blog"}, &site)
		missing := truth.Get(ctx, client.ObjectKey{Namespace: "default", Name: "prompt"}, &corev1.ConfigMap{})
		if err == nil && missing != nil && site.Spec.Replicas == 2 {
			return errors.New("a large Site lacks it")
		}
		return missing
	}}
	v := examine(t, write(t, head+resized+"  - {at: 0s, restart: operator/op, for: 10s}"), []Operator{op}, (*rig).explore)
	tells(t, v.text, `shrunk to`, `a large Site lacks it`)
}

func TestJobsShareTheRuns(t *testing.T) {
	op := twoMistakes()
	op.Out, op.Jobs = t.TempDir(), 2
	file := write(t, head+resized)
	if pool.IsChild() {
		examine(t, file, []Operator{op}, (*rig).explore)
	}
	x := surveyed(t, file, op)
	workers := pool.Start[order, result](pool.NewCall(t), 1)
	// This process is kept busy, so that the child makes every run.
	workers.Ask(nil, func() result {
		x.search(workers, func() bool { return x.tried >= len(x.plan.Systematic) })
		return result{}
	})
	if err := workers.Close(); err != nil {
		t.Error(err)
	}
	tells(t, x.summary(), `2 findings`, lostMark, `status.server`)
	tells(t, x.causes[0].story, `dies part-way`)
}

// An accepted finding must not switch off the comparison in silence.
func TestASummarySaysWhatWasNotCompared(t *testing.T) {
	op := onSite(func(context.Context, client.Client, *example.Site) (reconcile.Result, error) {
		return done(errors.New("no luck"))
	})
	op.Faults, op.Accept = []Family{Crashes}, []string{"goes-quiet: keeps failing: no luck"}
	tells(t, searched(t, write(t, head+resized), op, 0).summary(), `no finding in 3 systematic`, `3 runs could not be compared`)
}

// Explore deletes the Secret, which a second controller reconciles and the first cannot do without.
func TestFailingForWantOfWhatExploreDeletedIsNoFinding(t *testing.T) {
	op := onSite(func(ctx context.Context, c client.Client, _ *example.Site) (reconcile.Result, error) {
		return done(c.Get(ctx, client.ObjectKey{Namespace: "default", Name: "needed"}, &corev1.Secret{}))
	})
	first := op.Setup
	op.Faults, op.Setup = []Family{MissedDeletions}, func(mgr manager.Manager) error {
		return errors.Join(first(mgr), builder.ControllerManagedBy(mgr).For(&corev1.Secret{}).Complete(
			reconcile.Func(func(ctx context.Context, r reconcile.Request) (reconcile.Result, error) {
				return done(client.IgnoreNotFound(mgr.GetClient().Get(ctx, r.NamespacedName, &corev1.Secret{})))
			})))
	}
	file := write(t, head+"objects: [{apiVersion: v1, kind: Secret, metadata: {name: needed}}]\n"+resized)
	tells(t, searched(t, file, op, 0).summary(), `no finding`, `3 runs could not be compared`)
}

// The webhook allows the Site only once the operator has made a second green ConfigMap.
func TestAFaultMayHaveAGoodManifestRefused(t *testing.T) {
	op := withWebhooks(operatorOf("op", func(mgr manager.Manager) error {
		return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			return client.IgnoreAlreadyExists(mgr.GetClient().Create(ctx, configMap("b", "colour", "green")))
		}))
	}))
	got := play(t, "objects: ["+coloured("a", "green")+"]\nsteps: [{at: 0s, restart: operator/op, for: 20s}, {at: 10s, create: "+blogSite+"}]", op)
	breaks(t, got)
	tells(t, strings.Join(got.Warnings, "\n"), `did nothing.*over the quota of 1`)
}

func TestBadChoicesGetAClearError(t *testing.T) {
	for want, change := range map[string]func(*Operator){
		`its Jobs is -1`:                     func(op *Operator) { op.Jobs = -1 },
		`no family of faults "x".*crashes`:   func(op *Operator) { op.Faults = []Family{"x"} },
		`cannot accept "no-orphans".*orphan`: func(op *Operator) { op.Accept = []string{"no-orphans"} },
		`there is no kind "sight"`:           func(op *Operator) { op.Ignore = []string{"sight:status"} },
		`it has no path`:                     func(op *Operator) { op.Ignore = []string{"secret:"} },
		`write "site.example.com/a:\*"`:      func(op *Operator) { op.Ignore = []string{"site.example.com/a"} },
		`use Skip`:                           func(op *Operator) { op.Ignore = []string{"*"} },
	} {
		op := sites(example.Mended)
		change(&op)
		tells(t, examine(t, siteFile, []Operator{op}, (*rig).test).text, want)
	}
}
