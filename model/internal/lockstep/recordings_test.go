package lockstep

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/simrun/model"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	recordingCount = 17
	seedsEach      = 20
	// defaultHistory is Kubernetes' default revisionHistoryLimit.
	defaultHistory = 10
)

// recording is a rollout as Kubernetes 1.34.3 played it in lockstep.
type recording struct {
	rollout
	outcome
	// WritesHoldAtAnyTiming is set if free-running pods gave the same writes.
	WritesHoldAtAnyTiming bool
}

func recordings(t testing.TB) (all []recording) {
	t.Helper()
	data, err := os.ReadFile("testdata/rollouts.json")
	if err == nil {
		err = json.Unmarshal(data, &all)
	}
	if err != nil || len(all) != recordingCount {
		t.Fatalf("read %d recordings, want %d: %v", len(all), recordingCount, err)
	}
	for i := range all {
		all[i].Deployment.Image, all[i].Deployment.HistoryLimit = firstImage, defaultHistory
	}
	return all
}

// In lockstep, the modelled controllers make the writes that the real ones made,
// whatever the latencies.
func TestRecordingsInLockstep(t *testing.T) {
	for _, r := range recordings(t) {
		t.Run(r.Name, func(t *testing.T) {
			for seed := range sim.Seed(seedsEach) {
				if diff := cmp.Diff(r.outcome, r.playOnModel(t, seed, newLedger())); diff != "" {
					t.Fatalf("seed %d (-real +model):\n%s", seed, diff)
				}
			}
		})
	}
}

// With modelled kubelets that keep their own time, every rollout still has the
// recorded minReady and end, and the same writes wherever the real ones had.
func TestRecordingsRunningFree(t *testing.T) {
	for _, r := range recordings(t) {
		t.Run(r.Name, func(t *testing.T) {
			want := model.Summary{MinReady: r.MinReady, Revisions: map[int]int{}, ScaleWrites: r.Writes}
			for _, rs := range r.Final {
				want.Revisions[rs.Revision], want.Ready = rs.Replicas, want.Ready+rs.Ready
			}
			s := parse(t, r.scenario())
			for s.Seed = 1; s.Seed <= seedsEach; s.Seed++ {
				have := runOnce(t, model.Engine{}, s)
				got := model.Summary{MinReady: have.MinReady, Revisions: have.Revisions, Ready: have.Ready, ScaleWrites: have.ScaleWrites}
				if !r.WritesHoldAtAnyTiming {
					got.ScaleWrites = want.ScaleWrites
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Fatalf("seed %d (-real +model):\n%s", s.Seed, diff)
				}
			}
		})
	}
}

// scenario is the rollout as a file, with time for each action to settle.
func (r rollout) scenario() string {
	var text strings.Builder
	d := r.Deployment
	fmt.Fprintf(&text, "images: {%s: {ready: never}}\n", badImage)
	fmt.Fprintf(&text, "deployments:\n- name: web\n  replicas: %d\n  strategy: %s\n  minReadySeconds: %d\n", d.Replicas, d.Strategy, d.MinReadySeconds)
	if d.Strategy == spec.RollingUpdate {
		fmt.Fprintf(&text, "  maxSurge: %s\n  maxUnavailable: %s\n", &d.MaxSurge, &d.MaxUnavailable)
	}
	text.WriteString("steps:\n")
	for i, a := range r.Actions {
		fmt.Fprintf(&text, "- {at: %dm, %s}\n", 2*i, map[verb]string{
			setImage:  "set: deployment/web, image: " + a.Image,
			setScale:  fmt.Sprint("set: deployment/web, replicas: ", a.Replicas),
			setPaused: fmt.Sprint("set: deployment/web, paused: ", a.Paused),
			undo:      "rollback: deployment/web",
		}[a.Verb])
	}
	return text.String()
}

func parse(t testing.TB, text string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("rollout.yaml", []byte("apiVersion: simrun/v1\nkind: Scenario\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// runOnce runs a scenario that must break nothing, and sums up its Deployment.
func runOnce(t testing.TB, engine model.Engine, s *spec.Scenario) model.Summary {
	result, err := model.Run(t.Context(), s, model.Options{Jobs: 1, Engine: engine})
	if err != nil {
		t.Fatal(err)
	}
	if !result.OK {
		t.Fatalf("seed %d: %s%+v", s.Seed, result.Variants[0].Incomplete, result.Variants[0].Findings)
	}
	return result.Variants[0].Objects["deployment/"+deploymentName]
}
