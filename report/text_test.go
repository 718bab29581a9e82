package report_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"example.com/simrun/report"
)

func expectText(t *testing.T, results writer, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.TrimPrefix(want, "\n"), render(t, results, report.Text)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestTextTellsOneFindingAndFoldsItsLikes(t *testing.T) {
	expectText(t, raceReport(1, podNames(7)...), `
ok  race
A restarted kubelet hears from one source before the other.

  ok  before the fix (before-2994): breaks no-premature-kill, as expected
    30.000s  scenario        restarts kubelet/node-1 for 2s
    30.000s  scenario        delays kubelet/node-1/api for 20s
    32.002s  kubelet/node-1  hears from its file source
    32.005s  VIOLATION       node-1 killed pod/web-1, which is still wanted [no-premature-kill]
    believed: no source wants pod/web-1
    in truth: the api source does
    and 6 more: pod/web-2, pod/web-3, pod/web-4, pod/web-5…
    replay: simrun race.yaml --variant 'before the fix'

  ok  after the fix (after-2994): no violation
`)
}

func mixedVerdicts() report.Report {
	replay := []string{"simrun", "x.yaml"}
	return report.Report{Scenarios: []report.Scenario{
		{Name: "clean", Notes: []string{"assumed 3 nodes"}, Variants: []report.Variant{
			{Name: "default", Era: "modern", OK: true, Runs: 1000, Replay: replay, Warnings: []string{"line 4: never fired"}},
		}},
		{Name: "wrong", Variants: []report.Variant{
			{Name: "a", Runs: 20, Expected: []string{"no-leak"}, Violated: map[string]int{"no-stall": 3, "expect": 0}, Replay: replay},
		}},
		{Name: "endless", Variants: []report.Variant{{Name: "b", OK: true, Incomplete: "out of events"}}},
	}}
}

func TestTextGivesEachVerdictAndASummary(t *testing.T) {
	expectText(t, mixedVerdicts(), `
ok  clean
note: assumed 3 nodes

  ok  default (modern): no violation in 1,000 runs
    warning: line 4: never fired

FAIL  wrong

  FAIL  a: breaks no-stall in 3 of 20 runs; was meant to break no-leak
    replay: simrun x.yaml

NO VERDICT  endless

  NO VERDICT  b: out of events

FAIL  1 of 3 scenarios as expected; failed: wrong; no verdict: endless
`)
}

func TestSearchText(t *testing.T) {
	s := sampleSearch()
	s.Discoveries[0].Run.Trace = nil
	expectText(t, s, `
FAIL  2 findings in 5,000 runs of app.yaml

1. no-premature-kill: met in 40 runs, first in run 17; shrunk to 2 steps
   prevented by: sourcesReady=config-seen or sourcesReady=kubelet-seen
   replay: simrun race.yaml --variant 'before the fix'

     name: shrunk
     steps: []

2. converges: met in 1 run, first in run 900; shrunk to 1 step
   saved as: out/other.yaml

Runs that reached each event: fault.restart=3 pod.killed=1200
`)
	expectText(t, report.Search{Runs: 9, Incomplete: "interrupted"}, "NO VERDICT  no finding in 9 runs; interrupted\n")
}

func TestAnUnshrunkFindingIsNotCalledShrunk(t *testing.T) {
	search := sampleSearch()
	search.Discoveries[1].Unshrunk = true
	if got := render(t, search, report.Text); !strings.Contains(got, "first in run 900; 1 step, not fully shrunk\n") {
		t.Errorf("got:\n%s", got)
	}
}

func TestSweepText(t *testing.T) {
	expectText(t, sweepOf(0, 1, 199, 200), `
race: harm starts when delay is 4s (none up to 0s)

  delay  runs that violate
     0s  ....................   0%  0 of 200
     4s  #...................  <1%  1 of 200
     8s  #################### >99%  199 of 200
    12s  #################### 100%  200 of 200
`)
	for want, s := range map[string]report.Sweep{
		"no run violates with delay from 0s to 4s":               sweepOf(0, 0),
		"harm ends after delay is 4s (none from 8s on)":          sweepOf(5, 5, 0),
		"harm starts when delay is 4s, and ends after 8s":        sweepOf(0, 5, 5, 0),
		"there is harm at both ends, with delay at 0s and at 8s": sweepOf(5, 0, 5),
		"there is harm at every value of delay, from 0s to 8s":   sweepOf(5, 5, 5),
		"harm starts when replicas is 3 (none up to 2)":          {Key: "replicas", Points: []report.Point{{Value: 2, Runs: 1}, {Value: 3, Runs: 1, Violating: 1}}},
	} {
		if got := render(t, s, report.Text); !strings.Contains(got, ": "+want+"\n") {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func TestColourChangesNothingElse(t *testing.T) {
	r := raceReport(1, "pod/web")
	plain := render(t, r, report.Text)
	r.Colour = true
	coloured := render(t, r, report.Text)
	if coloured == plain || regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(coloured, "") != plain {
		t.Errorf("in colour:\n%q", coloured)
	}
}

func dangerous(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

func TestHostileTextCannotDriveATerminal(t *testing.T) {
	search := report.Search{
		Name: hostile, Incomplete: hostile, Notes: []string{hostile}, Reached: map[string]int{hostile: 1},
		Discoveries: []report.Discovery{{Invariant: hostile, Source: hostile}, {File: hostile}},
	}
	for _, results := range []writer{hostileReport(), search, report.Sweep{Name: hostile, Key: hostile, Points: sweepOf(1).Points}} {
		text := strings.ReplaceAll(render(t, results, report.Text), "\n", " ")
		if !utf8.ValidString(text) || strings.ContainsFunc(text, dangerous) || !strings.Contains(text, `\x1b[2J\x00\xff\u202e\n日本語 é✓`) {
			t.Errorf("got %.800q", text)
		}
	}
}

func TestShellReadsACommandBack(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip(err)
	}
	words := []string{"plain", "", "two words", "it's", `"$HOME" \ * ~ #;|&`, "a$b", "`echo x`", "=x", "日本語", "tab\t7\nline\x1b\xff'"}
	command := report.Command(append([]string{"printf", `%s\0`}, words...)...)
	out, err := exec.CommandContext(t.Context(), bash, "-c", command).Output()
	if err != nil || string(out) != strings.Join(words, "\x00")+"\x00" || strings.ContainsFunc(command, dangerous) {
		t.Errorf("%s printed %q: %v", command, out, err)
	}
}
