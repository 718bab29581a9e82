package explore_test

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"example.com/simrun/model/explore"
	"example.com/simrun/model/present"
	"example.com/simrun/report"
)

// savedShard is a shard with one group, spelt as the first release spelt it.
func savedShard(index, mishaps int, cause, scenario string) *explore.Result {
	const format = `[{"reason":{"Invariant":"no-premature-kill","Role":"kubelet","Class":"unknown","Mishaps":%d},` +
		`"firstRun":%d,"count":2,"scenario":%q,"steps":1,"runs":20,"cause":%q}]`
	groups := json.RawMessage(fmt.Sprintf(format, mishaps, index+1, scenario, cause))
	return &explore.Result{Runs: 10, Part: &explore.Part{Shard: explore.Shard{Index: index, Count: 3}, Search: "s", Groups: groups}}
}

func TestMergeKeepsAFindingThatNoLongerReproduces(t *testing.T) {
	const clean = `apiVersion: simrun/v1
kind: Scenario
runs: 20
checks: [no-premature-kill]
pods: [{name: web, node: n}, {name: agent, node: n, source: file}]
steps: [{at: 10s, restart: kubelet/n}]
`
	const broken = clean + "era: before-2994\n"
	merged, err := explore.Merge([]*explore.Result{savedShard(0, 32, "a", clean), savedShard(1, 64, "b", broken), savedShard(2, 32, "a", clean)})
	if err != nil || len(merged.Findings) != 2 {
		t.Fatalf("%+v, %v", merged, err)
	}
	lost, kept := merged.Findings[0], merged.Findings[1]
	if lost.Scenario != clean || lost.Count != 4 || lost.FirstRun != 1 || lost.Steps != 1 || !strings.Contains(lost.Message, "no longer reproduces") {
		t.Errorf("the one that does not reproduce: %+v", lost)
	}
	if kept.Count != 2 || !strings.Contains(kept.Message, "still wanted") {
		t.Errorf("the one that does: %+v", kept)
	}
	page := report.Search{Discoveries: []report.Discovery{{Invariant: string(lost.Invariant), Run: present.Variant(lost.Run, nil)}}}
	var text strings.Builder
	for format, w := range map[report.Format]io.Writer{report.Text: &text, report.HTML: io.Discard, report.SVG: io.Discard} {
		err := page.Write(w, format)
		if err != nil {
			t.Errorf("%v: %v", format, err)
		}
	}
	if !strings.Contains(text.String(), "no longer reproduces") {
		t.Errorf("the report does not say so:\n%s", &text)
	}
}
