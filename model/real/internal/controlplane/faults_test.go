package controlplane_test

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

func fromCatalog(name string) string { return "../../../../scenarios/" + name + ".yaml" }

func (r *result) broken() (invariants []spec.Invariant) {
	for _, f := range r.Findings {
		invariants = append(invariants, f.Invariant)
	}
	slices.Sort(invariants)
	return slices.Compact(invariants)
}

// chain is the kinds of an event's causes, oldest first.
func (r *result) chain(e event) (kinds []string) {
	for e.Cause != 0 {
		e = r.Events[e.Cause-1]
		kinds = slices.Insert(kinds, 0, e.Kind)
	}
	return kinds
}

func TestLostCreateReplyIsTracedFromTheStepToTheWrite(t *testing.T) {
	t.Parallel()
	r := play(t, request{File: fromCatalog("lost-create-reply"), Seed: 1})
	violation := only(t, r.find(spec.Event(sim.Violation), spec.ReplicaSetController, "pod/*"), 10*time.Second, 12*time.Second)
	want := []string{
		"action.set", "api.scaled-up", "controller.decided", "expectations.set", "api.created",
		"api.failed", "controller.decided", "expectations.set", "api.created",
	}
	if got := r.chain(violation); !slices.Equal(got, want) {
		t.Errorf("the causes are %v, want %v", got, want)
	}
	site := regexp.MustCompile(`\(ReplicaSetController.manageReplicas, pkg/controller/replicaset/replica_set.go:\d+\)$`)
	if created := r.Events[violation.Cause-1].Message; !site.MatchString(created) {
		t.Errorf("the write is told as %q", created)
	}
	decided := r.find(spec.ControllerDecided, spec.ReplicaSetController, "rs/web")
	if got := decided[1].Message; got != "counts 2 active pods of rs/web against a spec of 3, and decides to create 1" {
		t.Errorf("the second decision is told as %q", got)
	}
}

func TestLaggingCacheOutlastsExpectationsOnlyBefore136(t *testing.T) {
	t.Parallel()
	old := play(t, request{File: fromCatalog("cache-lags-past-expiry"), Seed: 1, Release: "1.35"})
	if got := old.broken(); !slices.Equal(got, []spec.Invariant{spec.NoSurplusPods}) {
		t.Errorf("1.35 breaks %v", got)
	}
	only(t, old.find(spec.ExpectationsAbandoned, spec.ReplicaSetController, "rs/web"), 330*time.Second, 331*time.Second)
	latest := play(t, request{File: fromCatalog("cache-lags-past-expiry"), Seed: 1})
	if len(latest.Findings) > 0 || len(latest.find(spec.ControllerDeferred, spec.ReplicaSetController, "rs/web")) == 0 {
		t.Errorf("1.37 breaks %v, or was never held back", latest.broken())
	}
}

func TestCheckersSeeIntoTheRealControllers(t *testing.T) {
	for name, want := range map[string][]spec.Invariant{ //maporder:ok each stands alone
		fromCatalog("rollout-under-faults"):         nil,
		"testdata/min-ready.yaml":                   nil,
		"testdata/everything.yaml":                  {spec.NoLostTraffic}, // Its pods have no preStop hook.
		fromCatalog("broken-release"):               nil,
		fromCatalog("second-change-on-stale-cache"): {spec.RolloutBounds},
		"testdata/dropped-edit.yaml":                {spec.CachesConverge, spec.Converges, spec.NoStall},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := play(t, request{File: name, Seed: 1}).broken(); !slices.Equal(got, want) {
				t.Errorf("it breaks %v, want %v", got, want)
			}
		})
	}
}

func TestPausedWorkersHoldTheirSyncs(t *testing.T) {
	r := playClean(t, "paused-workers")
	if len(r.Warnings) > 0 {
		t.Errorf("warnings: %q", r.Warnings)
	}
}

func TestRestartOfOneControllerSparesTheOthers(t *testing.T) {
	r := playClean(t, "lone-restart")
	want := []string{"replicaset-controller/pods", "replicaset-controller/replicasets", "replicaset-controller/replicationcontrollers"}
	if got := slices.Sorted(slices.Values(objectsOf(r.find(spec.InformerListed, "*", "*/*")))); !slices.Equal(got, want) {
		t.Errorf("%v were listed, want %v", got, want)
	}
}

func TestDelayOfOneControllersFeedSparesTheOthers(t *testing.T) {
	r := playClean(t, "late-taint")
	only(t, r.find(spec.APIDeleted, "taint-eviction-controller", "pod/*"), 430*time.Second, 431*time.Second)
}

func TestCrashOfOneControllerRestartsTheWholeManager(t *testing.T) {
	t.Parallel()
	r := play(t, request{File: "testdata/late-scale.yaml", Seed: 1, Crash: spec.ReplicaSetController})
	if got := r.broken(); !slices.Equal(got, []spec.Invariant{spec.NoCrash}) {
		t.Errorf("it breaks %v", got)
	}
	want := []string{spec.ControllerManager, spec.ReplicaSetController, spec.DeploymentController, spec.GarbageCollector}
	if got := objectsOf(r.find(spec.ProcessStarted, "*", "*")); !slices.Equal(got, want) {
		t.Errorf("%v started again, want %v", got, want)
	}
}

func TestSyncUnderWaySetsExpectationsThatANamesakeInherits(t *testing.T) {
	t.Parallel()
	for seed := range sim.Seed(20) {
		r := play(t, request{File: fromCatalog("namesake-inherits-expectations"), Seed: seed + 1, Unrecorded: true})
		if slices.Contains(r.broken(), spec.NoStall) {
			return
		}
	}
	t.Error("no handler ever ran between a sync's read and its expectations")
}

func TestDigestDependsOnTheSeedAlone(t *testing.T) {
	t.Parallel()
	digest := func(r request) uint64 {
		r.File = fromCatalog("rollout-under-faults")
		return play(t, r).Digest
	}
	first := digest(request{Seed: 1})
	if again := digest(request{Seed: 1, Unrecorded: true, Logged: true}); again != first {
		t.Errorf("seed 1 gave %x when recorded, and %x when logged", first, again)
	}
	if digest(request{Seed: 2, Unrecorded: true}) == first {
		t.Error("seeds 1 and 2 gave the same digest")
	}
}
