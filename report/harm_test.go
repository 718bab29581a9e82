package report_test

import (
	"strings"
	"testing"
	"time"

	"example.com/simrun/report"
)

// Each invariant that was observed has its lines, however many another has, and none is a failure.
func TestHarmIsTold(t *testing.T) {
	v := report.Variant{Era: "modern", OK: true, Runs: 1, Shortfalls: []string{"deployment/web: 0 of 4 ready\x1b"}}
	for range 9 {
		v.Observations = append(v.Observations, report.Observation{Invariant: "no-lost-traffic", At: time.Second, Message: "it is lost"})
	}
	v.Observations = append(v.Observations, report.Observation{Invariant: "at-most-one", At: time.Minute, Message: "two run"})
	var out strings.Builder
	err := report.Report{Scenarios: []report.Scenario{{Name: "s", Variants: []report.Variant{v}}}}.Write(&out, report.Text)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{
		"observed: 1.000s  it is lost [no-lost-traffic]\n": 5, "and more that break no-lost-traffic\n": 1,
		"two run [at-most-one]\n": 1, `observed: deployment/web: 0 of 4 ready\x1b`: 1, "FAIL": 0,
	} {
		if got := strings.Count(out.String(), text); got != want {
			t.Errorf("%q appears %d times, want %d, in\n%s", text, got, want, out.String())
		}
	}
}
