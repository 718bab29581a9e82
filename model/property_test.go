package model_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/seeded"
	"example.com/simrun/model/simtest"
	"example.com/simrun/scenarios/spec"
)

func TestMain(m *testing.M) { seeded.Main(m, 1000) }

// Under modern, whatever a healthy cluster meets, a node kills no pod prematurely
// and converges.
func TestModernNode(t *testing.T) {
	simtest.Check(t, simtest.Scenarios(simtest.Config{NodesOnly: true}))
}

// With any one kubelet fix reverted, the same generator finds the violation.
func TestRevertedKubeletFixes(t *testing.T) {
	const attempts = 20_000
	for reverted, invariant := range map[string]spec.Invariant{
		"syncLoop=config-ticker sourcesReady=unchecked": spec.NoPrematureKill,
		"sourcesReady=unchecked":                        spec.NoPrematureKill,
		"sourcesReady=config-seen":                      spec.NoPrematureKill,
		"firstBatch=split-always":                       spec.NoPrematureKill,
		"firstBatch=split":                              spec.NoPrematureKill,
		"emptySource=silent":                            spec.Converges,
		"emptySource=merged":                            spec.Converges,
	} {
		t.Run(reverted, func(t *testing.T) {
			scenarios := simtest.Scenarios(simtest.Config{NodesOnly: true, Settings: strings.Fields(reverted)})
			for seed := range attempts {
				if run(t, scenarios.Example(seed), model.Options{Jobs: 1}).Variants[0].Violated[invariant] > 0 {
					t.Logf("found in scenario %d", seed+1)
					return
				}
			}
			t.Errorf("%s held in %d scenarios", invariant, attempts)
		})
	}
}

// Any combination of settings runs, under every fault, to the same bytes whatever
// the jobs and whether or not it is recorded.
func TestEqualSeedsGiveEqualDigests(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		config := simtest.Config{Faults: []string{"all"}, Era: rapid.SampledFrom(spec.Eras()).Draw(t, "era"), Settings: []string{"settle=1m"}}
		for _, setting := range spec.AllSettings() {
			if len(setting.Values) > 0 && rapid.Bool().Draw(t, "change") {
				config.Settings = append(config.Settings, setting.Key+"="+rapid.SampledFrom(setting.Values).Draw(t, setting.Key))
			}
		}
		s := simtest.Scenarios(config).Draw(t, "scenario")
		s.Runs = 2
		var outputs [2]string
		for i, options := range []model.Options{{Jobs: 1}, {Jobs: 2, Record: true}} {
			result, err := model.Run(t.Context(), s, options)
			if err != nil || result.Variants[0].Incomplete != "" {
				t.Fatalf("no verdict: %v %v\n%s", err, result, spec.Marshal(s))
			}
			text, _ := json.Marshal(result)
			outputs[i] = string(text)
		}
		if outputs[0] != outputs[1] {
			t.Fatalf("%s\n%s\n%s", outputs[0], outputs[1], spec.Marshal(s))
		}
	})
}

// Nothing is scripted: whatever the names, times, sources and counts, the restart
// race kills exactly the late source's pods, and without the restart none.
func TestRestartRaceKillsTheLateSource(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sources := rapid.Permutation([]string{"api", "file", "http", "etcd"}).Draw(t, "sources")
		prompt, late := sources[0], sources[1]
		node := rapid.StringMatching(`[a-z]{1,6}-[0-9]`).Draw(t, "node")
		text := header + "era: before-2994\nchecks: [no-premature-kill]\npods:\n"
		var want []string
		for i := range rapid.IntRange(2, 12).Draw(t, "pods") {
			name, source := fmt.Sprint(rapid.StringMatching(`p[a-z]{0,5}-`).Draw(t, "name"), i), prompt
			if i == 1 || (i > 1 && rapid.Bool().Draw(t, "late")) {
				source, want = late, append(want, "pod/"+name)
			}
			text += fmt.Sprintf("  - {name: %s, node: %s, source: %s}\n", name, node, source)
		}
		at, down := rapid.IntRange(0, 500).Draw(t, "at"), rapid.IntRange(1, 9).Draw(t, "down")
		text += fmt.Sprintf("seed: %d\nnodes: [{name: %s, sources: [%s, %s]}]\nsteps:\n  - {at: %ds, delay: kubelet/%s/%s, for: %ds}\n",
			rapid.IntRange(1, 1000).Draw(t, "seed"), node, prompt, late, at, node, late, down+rapid.IntRange(2, 60).Draw(t, "lateness"))
		if restart := rapid.Bool().Draw(t, "restart"); restart {
			text += fmt.Sprintf("  - {at: %ds, restart: kubelet/%s, for: %ds}\n", at, node, down)
		} else {
			want = nil
		}
		s, err := spec.Parse("race.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		result, err := model.Run(t.Context(), s, model.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var killed []string
		for _, f := range result.Variants[0].Findings {
			killed = append(killed, f.Object)
		}
		if slices.Sort(killed); !slices.Equal(killed, slices.Sorted(slices.Values(want))) {
			t.Fatalf("killed %v, want %v\n%s", killed, want, text)
		}
	})
}
