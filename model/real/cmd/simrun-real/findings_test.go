package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"example.com/simrun/model"
	"example.com/simrun/scenarios/spec"
)

func TestEachScenarioOfTheFindingsBreaksWhatItsRowSays(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/findings.md")
	if err != nil {
		t.Fatal(err)
	}
	ofKubernetes, _, _ := strings.Cut(string(page), "## In public operators")
	played := 0
	for section := range strings.SplitSeq(ofKubernetes, "\n### ") {
		title, _, _ := strings.Cut(section, "\n")
		scenario := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(section)
		if scenario == nil {
			continue
		}
		played++
		row := regexp.MustCompile(`\[` + regexp.QuoteMeta(title) + "\\][^|]*\\| `([a-z-]+)`").FindStringSubmatch(ofKubernetes)
		if v := play(t, onLatest(t, []byte(scenario[1])), model.Options{}); row == nil || v.Violated[spec.Invariant(row[1])] == 0 {
			t.Errorf("%s broke %v, and its row says %q", title, v.Violated, row)
		}
	}
	if played == 0 {
		t.Error("the page has no scenario")
	}
}
