package model_test

import (
	"strings"
	"testing"
	"time"

	"example.com/simrun/model"
	"example.com/simrun/scenarios/spec"
)

// slowRollout replaces six pods one at a time, nearly all of it after the duration.
const slowRollout = header + `duration: 11s
steps: [{at: 10s, set: deployment/web, image: v2}]
runs: 5
`

// Each wait takes 4m, and is the only thing that is going on.
var waits = []struct{ name, deployment, image, awaited string }{
	{"minReadySeconds", "minReadySeconds: 240", "v2: {}", "deployment/web was still waiting out minReadySeconds"},
	{"start", "", "v2: {start: 4m}", "was still on its way to being ready"},
	{"readiness", "", "v2: {ready: 4m}", "was still on its way to being ready"},
	{"stop", "grace: 5m", "v1: {stop: 4m}", "was still stopping"},
}

func slow(deployment, image string) string {
	return slowRollout + "images: {" + image + "}\ndeployments: [{name: web, replicas: 6, maxSurge: 1, maxUnavailable: 0, " + deployment + "}]\n"
}

func TestSlowRolloutIsSeenThrough(t *testing.T) {
	for _, wait := range waits {
		t.Run(wait.name, func(t *testing.T) {
			result := run(t, parse(t, slow(wait.deployment, wait.image)+"settings: {settle: 5m}"), model.Options{})
			requireOK(t, result)
			if web := result.Variants[0].Objects["deployment/web"]; web.Ready != 6 || web.Running != 6 || web.Images["v2"] != 6 {
				t.Errorf("it ended with %+v", web)
			}
		})
	}
}

func TestWaitLongerThanSettleReachesNoVerdict(t *testing.T) {
	for _, wait := range waits {
		t.Run(wait.name, func(t *testing.T) {
			v := run(t, parse(t, slow(wait.deployment, wait.image)+"settings: {settle: 3m}"), model.Options{}).Variants[0]
			if v.OK || len(v.Findings) > 0 || !strings.Contains(v.Incomplete, "settle (3m)") || !strings.Contains(v.Incomplete, wait.awaited) {
				t.Errorf("ok %t, findings %v, %q", v.OK, v.Findings, v.Incomplete)
			}
		})
	}
}

func TestBudgetSpentOnProgressIsNoLivelock(t *testing.T) {
	v := run(t, parse(t, slow(waits[0].deployment, waits[0].image)), model.Options{Budget: 400}).Variants[0]
	if !strings.Contains(v.Incomplete, "event budget while it was still making progress (400 steps") {
		t.Errorf("got %q", v.Incomplete)
	}
}

// The controller never hears that the ReplicaSet is gone, and makes pods as fast as they are collected.
func TestChurnIsJudgedWhenSettleRunsOut(t *testing.T) {
	churn := func(settings string) time.Duration {
		v := run(t, parse(t, header+`duration: 20s
settings: `+settings+`
replicaSets: [{name: web, replicas: 5}]
steps:
  - {at: 10s, drop: replicaset-controller/replicasets, event: deleted}
  - {at: 10s, delete: rs/web}
`), model.Options{}).Variants[0]
		if v.Incomplete != "" || v.Violated[spec.Converges] == 0 {
			t.Fatalf("with %s: broke %v, %q", settings, v.Violated, v.Incomplete)
		}
		return v.Trace.End
	}
	churn("{settle: 30s}")
	// With a quick runtime, the pods of the first 20s take up to one settle to go, which is progress. The churn then
	// gets one more. With the default they can take longer, since each pod that changes puts off the next relist.
	if end := churn("{settle: 30s, runtimeCall: 1ms}"); end > 80*time.Second {
		t.Errorf("it ended at %s", end)
	}
}
