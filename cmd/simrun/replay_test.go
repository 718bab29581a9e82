package main

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// flaky breaks an invariant in about a quarter of its runs, so that a replay must have the right seed.
const flaky = `apiVersion: simrun/v1
kind: Scenario
runs: 40
seed: 100
era: before-23141
pods: [{name: web, node: node-1}, {name: agent, node: node-1, source: file}]
steps:
  - {at: 20s, restart: kubelet/node-1, for: 2s}
  - {at: 20s, delay: kubelet/node-1/api, for: 6s}
  - {at: 21s, create: pod/new, node: node-1}
  - {at: 24s, pause: kubelet/node-1/loop, for: 6s}
`

const oddVariants = `variants:
  - {name: "it's $HOME; ` + "`id`" + ` *", settings: {network: 2ms}}
  - {name: "--seed", settings: {network: 3ms}}
  - {name: "1", settings: {network: 4ms}}
  - {name: "日本語 \"x\" \\", settings: {network: 5ms}}
`

var replayLine = regexp.MustCompile(`(?m)^ *replay: (.*)$`)

// digests lists the runs with findings in the output of `simrun run -o json`.
func digests(t *testing.T, got outcome) (all []string) {
	t.Helper()
	var result struct {
		Scenarios []struct {
			Variants []struct {
				Digest   string
				Findings []struct{}
			}
		}
	}
	if err := json.Unmarshal([]byte(got.stdout), &result); err != nil {
		t.Fatalf("%v: %+v", err, got)
	}
	for _, s := range result.Scenarios {
		for _, v := range s.Variants {
			if len(v.Findings) > 0 {
				all = append(all, v.Digest)
			}
		}
	}
	return all
}

// Each printed command, given to a real shell, repeats the run that it follows.
func TestReplayGivesTheSameDigest(t *testing.T) {
	t.Parallel()
	needShell(t)
	folder := t.TempDir()
	for _, name := range []string{"plain.yaml", "-o 'dd'.yaml", "list"} {
		write(t, filepath.Join(folder, name), flaky)
	}
	write(t, filepath.Join(folder, "odd.yaml"), flaky+oddVariants)
	for _, command := range []string{
		"simrun split-first-batch",
		"simrun plain.yaml --seed 7 --runs 30 --checks no-premature-kill --budget 100000",
		"simrun plain.yaml --era modern --set firstBatch=split --set network=1ms..3ms",
		"simrun split-first-batch --variant 'two updates' --set handoff=2ms",
		`simrun -- "-o 'dd'.yaml"`,
		"simrun run list",
		"simrun odd.yaml",
	} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			asJSON := func(command string) []string {
				return digests(t, run(t, folder, flaky, "bash", "-c", strings.Replace(command, "simrun", "simrun -o json", 1)))
			}
			var replayed []string
			for _, match := range replayLine.FindAllStringSubmatch(run(t, folder, flaky, "bash", "-c", command).stdout, -1) {
				replayed = append(replayed, asJSON(match[1])...)
			}
			if want := asJSON(command); len(want) == 0 || !slices.Equal(replayed, want) {
				t.Errorf("replays give %v, want %v", replayed, want)
			}
		})
	}
}

// What cannot be read twice gets no command, which would not run as printed.
func TestNoReplayNeedsStandardInput(t *testing.T) {
	t.Parallel()
	needShell(t)
	for command, want := range map[string]string{
		"simrun -":       "the same input with --seed",
		"simrun <(cat)":  "the same input with --seed",
		"simrun prove -": "apiVersion: simrun/v1",
		"simrun explore --checks no-premature-kill --runs 200 -": "--out DIR saves",
	} {
		got := run(t, t.TempDir(), flaky, "bash", "-c", command)
		if replayLine.MatchString(got.stdout) || !strings.Contains(got.stdout+got.stderr, want) {
			t.Errorf("%s gave %+v", command, got)
		}
	}
}

// A saved finding's replay tells the same story, to the millisecond.
func TestReplayOfAFinding(t *testing.T) {
	t.Parallel()
	needShell(t)
	event := regexp.MustCompile(`\d+\.\d{3}s  .*`)
	for _, command := range []string{
		"simrun explore --checks no-premature-kill --runs 200 -",
		"simrun prove -",
	} {
		folder := t.TempDir()
		text := run(t, folder, flaky, "bash", "-c", command+" --out=-found").stdout
		replay := replayLine.FindStringSubmatch(text)
		if replay == nil {
			t.Fatalf("%s gave no finding:\n%s", command, text)
		}
		story, _, _ := strings.Cut(text, replay[0])
		again := run(t, folder, "", "bash", "-c", replay[1])
		if want := event.FindAllString(story, -1); again.status != unexpected || !slices.Equal(event.FindAllString(again.stdout, -1), want) {
			t.Errorf("%s gave %+v, want the story %q", replay[1], again, want)
		}
	}
}
