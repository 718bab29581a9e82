package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/simrun/model/explore"
)

// reopen decodes a saved result into a released type, and fails if anything is lost.
func reopen[T any](t *testing.T, path string) T {
	t.Helper()
	text := contents(t, path)
	result := fromJSON[T](t, text)
	again, err := json.Marshal(result)
	if err != nil {
		t.Fatal(err)
	}
	then, now := fromJSON[map[string]any](t, text), fromJSON[map[string]any](t, string(again))
	// The command adds these.
	delete(then, "version")
	delete(then, "name")
	delete(then, "era")
	if diff := cmp.Diff(then, now); diff != "" {
		t.Errorf("%s (-saved +read):\n%s", path, diff)
	}
	return result
}

func TestReleasedResultsOpenAndTheirFindingsReplay(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		searched := reopen[explore.Result](t, filepath.Join(folder, "results", "explore.json")).Findings
		proved := reopen[explore.Proof](t, filepath.Join(folder, "results", "prove.json")).Findings
		if len(searched) == 0 || len(proved) == 0 {
			t.Fatal("a sample has no findings")
		}
		for _, finding := range append(searched, proved...) {
			scratch := t.TempDir()
			write(t, filepath.Join(scratch, "finding.yaml"), finding.Scenario)
			got := verdictOf(t, scratch, "finding.yaml").Variants[0].Violated
			if !slices.Contains(got, string(finding.Invariant)) {
				t.Errorf("this breaks %v, want %s:\n%s", got, finding.Invariant, finding.Scenario)
			}
		}
	})
}

// searchMeaning is a search's result less what comes of replaying its findings,
// which may change with the models.
func searchMeaning(t *testing.T) cmp.Option {
	return cmp.Transformer("meaning", func(f explore.Finding) map[string]any {
		scenario := yamlFields(t, f.Scenario)
		delete(scenario, "name")
		delete(scenario, "description")
		return map[string]any{"invariant": f.Invariant, "firstRun": f.FirstRun, "count": f.Count, "steps": f.Steps, "scenario": scenario}
	})
}

func TestReleasedShardsMerge(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		for _, test := range []struct{ shards, merged string }{{"shards", "merge.json"}, {"job.log", "explore.json"}} {
			out := run(t, folder, "", "simrun", "merge", test.shards, "-o", "json")
			if out.status != 1 || out.stderr != "" {
				t.Fatalf("merge %s: %+v", test.shards, out)
			}
			want := fromJSON[explore.Result](t, contents(t, folder, "results", test.merged))
			if diff := cmp.Diff(want, fromJSON[explore.Result](t, out.stdout), searchMeaning(t)); diff != "" {
				t.Errorf("merge %s (-then +now):\n%s", test.shards, diff)
			}
		}
	})
}

// A truer model may pass a scenario that a release saved as failing. Here the
// scenarios are moved to an era that has their fixes, which comes to the same.
func TestReleasedFindingsThatNoLongerReplayAreKept(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		var log strings.Builder
		for _, path := range glob(t, folder+"/shards/*") {
			log.WriteString(strings.ReplaceAll(contents(t, path), "era: before-2994", "era: after-129568"))
		}
		out := run(t, folder, log.String(), "simrun", "merge", "-", "-o", "json")
		if out.status != 1 {
			t.Fatalf("%+v", out)
		}
		got := fromJSON[explore.Result](t, out.stdout)
		want := fromJSON[explore.Result](t, strings.ReplaceAll(contents(t, folder, "results", "merge.json"), "era: before-2994", "era: after-129568"))
		if diff := cmp.Diff(want, got, searchMeaning(t)); diff != "" {
			t.Fatalf("(-then +now):\n%s", diff)
		}
		if message := got.Findings[0].Message; !strings.Contains(message, "no longer") {
			t.Errorf("a finding that does not replay says only %q", message)
		}
	})
}
