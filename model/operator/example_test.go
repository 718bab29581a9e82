package operator

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/simrun/model/operator/internal/example"
	"example.com/simrun/model/operator/internal/pool"
	"example.com/simrun/scenarios/spec"
)

func TestTheMendedExamplePlaysItsScenario(t *testing.T) { Test(t, siteFile, sites(example.Mended)) }

// Explore is told nothing but a scenario with no fault. It must find each mistake, shrink it,
// and say what happened; the file that it leaves must fail until the mistake is mended.
func TestExploreFindsEachMistake(t *testing.T) {
	for mistake, want := range map[example.Mistake]struct {
		invariant spec.Invariant
		steps     int
		story     []string
	}{
		example.DuplicateChildren: {"user/same-end-state", 1, []string{
			`delays operator/sites/serviceaccounts`,
			`lists every serviceaccount from a stale cache, which lacks serviceaccount/blog-\w+ \(reconciler.go:\d+\)`,
			`creates serviceaccount/blog-\w+ \(reconciler.go:\d+\)`,
			`there are \d of serviceaccount/blog-\*, and 1 in a run with no fault`,
			`believed: serviceaccount/blog-\w+ does not exist`,
		}},
		example.HalfDone: {"user/same-end-state", 1, []string{
			`creates secret/blog \(reconciler.go:\d+\)`, `restarts operator/sites`, `dies part-way`, `configmap/blog is missing`,
		}},
		example.MissedDelete: {"user/no-orphan", 2, []string{
			`creates configmap/directory/blog.default`, `restarts operator/sites`, `deletes site.example.com/blog`, `is still there`,
		}},
		example.DeleteByName: {"user/no-namesake-delete", 3, []string{
			`disconnects operator/sites/deployments`, `reads deployment/blog from a stale cache, which has an earlier namesake`,
			`deletes deployment/blog \(reconciler.go:\d+\)`,
		}},
	} {
		t.Run(string(mistake), func(t *testing.T) {
			op := sites(mistake)
			op.Out, op.Budget = t.TempDir(), 5*time.Minute
			x := surveyed(t, siteFile, op)
			x.search(alone(t), func() bool { return len(x.causes) > 0 || x.tried >= len(x.plan.Systematic) })
			tells(t, x.publishAll([]*exploration{x}), want.story...)
			file := savedFile(t, op.Out, ".yaml")
			if page, _ := os.ReadFile(savedFile(t, op.Out, ".html")); !strings.Contains(string(page), string(want.invariant)) {
				t.Error("the timeline does not name the invariant")
			}
			shrunk := load(t, file, op)
			if len(shrunk.Steps) != want.steps {
				t.Errorf("shrunk to %d steps, want %d:\n%s", len(shrunk.Steps), want.steps, spec.Marshal(shrunk))
			}
			shrunk.Runs = 3
			if got := run(t, shrunk, op); got.Violated[want.invariant] == 0 {
				t.Errorf("the saved file breaks %v, want %s", got.Violated, want.invariant)
			}
			if got := run(t, shrunk, sites(example.Mended)); !got.OK {
				t.Errorf("the mended operator breaks %v in the saved file", got.Violated)
			}
		})
	}
}

// The systematic trials find every mistake first, and would hide a generator that did not.
func TestRandomTrialsAloneFindEachMistake(t *testing.T) {
	const most = 1000
	for mistake, want := range map[example.Mistake]spec.Invariant{
		example.DuplicateChildren: "user/same-end-state", example.HalfDone: "user/same-end-state",
		example.MissedDelete: "user/no-orphan", example.DeleteByName: "user/no-namesake-delete",
	} {
		t.Run(string(mistake), func(t *testing.T) {
			op := sites(mistake)
			op.Skip = []string{"no-excess-children"} // which sees the duplicates too
			x := surveyed(t, siteFile, op)
			x.plan.Systematic = nil
			x.search(alone(t), func() bool { return x.tried >= most || len(x.causes) > 0 })
			if len(x.causes) == 0 || x.causes[0].symptoms[0].Check != want {
				t.Fatal(x.summary())
			}
			t.Logf("found in run %d", x.tried)
		})
	}
}

func surveyed(t *testing.T, file string, op Operator) *exploration {
	t.Helper()
	s, err := newRig(t, []Operator{op})
	if err != nil {
		t.Fatal(err)
	}
	x, err := s.survey(load(t, file, op), 0)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func alone(t *testing.T) *pool.Pool[order, result] {
	return pool.Start[order, result](pool.NewCall(t), 0)
}

// searched is a search that a count of runs ends, not a time, so that a slow machine does it all.
func searched(t *testing.T, file string, op Operator, random int) *exploration {
	t.Helper()
	x := surveyed(t, file, op)
	x.search(alone(t), func() bool { return x.tried >= len(x.plan.Systematic)+random })
	if x.trouble != nil {
		t.Fatal(x.trouble)
	}
	return x
}

func TestExplorePassesTheMendedExample(t *testing.T) {
	x := searched(t, siteFile, sites(example.Mended), *seeds)
	if len(x.causes) > 0 {
		t.Fatal(x.causes[0].story)
	}
	tells(t, x.summary(), `no finding in \d\d+ systematic and \d+ random runs`)
}

func TestExploreSaysWhenItsBudgetRunsOut(t *testing.T) {
	op := sites(example.Mended)
	op.Budget = time.Millisecond
	tells(t, examine(t, siteFile, []Operator{op}, (*rig).explore).text, `^INCOMPLETE`, `budget ran out after 1 of \d+ systematic runs`, `set Budget: \d+ \* time.Second`)
}

// The line that a story gives is that of the call.
func TestAStoryPointsAtTheWrite(t *testing.T) {
	op := sites(example.HalfDone)
	op.Out = t.TempDir()
	file := write(t, head+blog+`steps: [{when: {event: api.created, object: secret/blog}, restart: operator/sites}]`)
	v := examine(t, file, []Operator{op}, (*rig).test)
	match := regexp.MustCompile(`creates secret/blog \((\S+):(\d+)\)`).FindStringSubmatch(v.text)
	if !v.failed || match == nil {
		t.Fatalf("no write in the story:\n%s", v.text)
	}
	source, err := os.ReadFile(filepath.Join("internal/example", match[1]))
	if err != nil {
		t.Fatal(err)
	}
	if line := strings.Split(string(source), "\n")[number(t, match[2])-1]; !strings.Contains(line, "r.Create(ctx, child)") {
		t.Errorf("the story points at %q", line)
	}
	tells(t, v.text, `replay: env SIMRUN_REPLAY=\S+ go test -run '\^TestAStoryPointsAtTheWrite\$'`, `timeline: \S+\.html`)

	t.Setenv(replayVariable, file)
	if again := examine(t, siteFile, []Operator{op}, (*rig).explore); again != v {
		t.Errorf("the replay says\n%s\nand the first run\n%s", again.text, v.text)
	}
}

func savedFile(t *testing.T, folder, extension string) string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(folder, "*"+extension))
	if len(files) != 1 {
		t.Fatalf("saved %q, want one %s file", files, extension)
	}
	return files[0]
}
