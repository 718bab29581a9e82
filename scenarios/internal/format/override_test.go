package format_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/simrun/scenarios/spec"
)

func TestOverrides(t *testing.T) {
	for given, want := range map[string]string{
		"SYNCLOOP=Idle-Timer": "syncLoop=idle-timer", "gracefulDelete=no": "gracefulDelete=false",
		"settle=90s": "settle=1m30s", "settle=1m 0s": "settle=1m", "settle=1.5 days": "settle=1d12h", "settle=720h": "settle=30d",
		"network=1500µs .. 10100ms": "network=1.5ms..10.1s", "network=1s..1s": "network=1s", "handoff=0s": "handoff=0s",
		"podReady=Never": "podReady=never", "fileCheck=0s..1s": "fileCheck=0s..1s",
	} {
		key, value, _ := strings.Cut(given, "=")
		if o, err := spec.ParseOverride(key, value); err != nil || o.String() != want {
			t.Errorf("%s: want %s, got %q, %v", given, want, o.Value(), err)
		}
	}
	for given, want := range map[string]string{
		"netwrk=1s": `did you mean "network"?`, "cacheSync=maybe": "expected skip or wait", "settle=nevr": `did you mean "never"?`,
		"settle=0": "needs a unit", "settle=1m30": "as in 1m30s", "network=1..5ms": "needs a unit", "settle=-1s": "negative",
		"settle=": "not a duration", "settle=1.2.3s": "not a duration", "network=1s..never": "not a duration",
		"network=2s..1s": "did you mean 1s..2s?", "housekeeping=0s": "must be above 0s",
		"settle=31d": "limit of 30 days", "settle=20d20d": "limit of 30 days", "settle=99999999999999999999h": "limit of 30 days",
	} {
		key, value, _ := strings.Cut(given, "=")
		if _, err := spec.ParseOverride(key, value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want an error with %q, got %v", given, want, err)
		}
	}
}

func TestDurationsSurviveFormatting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := time.Duration(rapid.Int64Range(0, int64(720*time.Hour)).Draw(t, "d"))
		if got, err := spec.ParseDuration(spec.FormatDuration(d)); got != d || err != nil {
			t.Fatalf("%s was read as %s, %v", spec.FormatDuration(d), got, err)
		}
	})
}

func TestEachEraHasTheRowsAboveIt(t *testing.T) {
	previous := spec.Era("before-812")
	for _, row := range spec.History() {
		after := spec.Modern
		if row.ID != "modern" {
			after = spec.Era("after-" + row.ID)
			wantSame(t, spec.Era("before-"+row.ID).Settings(), previous.Settings())
		}
		wantSame(t, after.Settings(), spec.Variant{Era: previous, Overrides: row.Sets}.Settings())
		if after.Settings() == previous.Settings() {
			t.Errorf("%s changes nothing", row.ID)
		}
		previous = after
	}
}

func TestKeywordsForTheCommandLine(t *testing.T) {
	era, _ := spec.ParseEra(" After-39F0EDC")
	invariant, _ := spec.ParseInvariant("No-Leak")
	fault, _ := spec.ParseFault("Drop")
	wantSame(t, []string{string(era), string(invariant), string(fault)}, []string{"after-39f0edc", "no-leak", "drop"})
	if _, err := spec.ParseFault("create"); err == nil {
		t.Error("create is no fault")
	}
}

func TestPatternsMatchWithinOnePart(t *testing.T) {
	for _, c := range []struct {
		pattern spec.Pattern
		name    string
		want    bool
	}{
		{"kubelet/*", "kubelet/a", true}, {"kubelet/*", "kubelet/a/api", false}, {"*/*/api", "kubelet/a/api", true},
		{"pod/w*-*", "pod/web-1", true}, {"pod/w*b*b", "pod/web", false}, {"*", "a/b", false}, {"a", "ab", false},
	} {
		if c.pattern.Match(c.name) != c.want {
			t.Errorf("%s matches %s: want %v", c.pattern, c.name, c.want)
		}
	}
}
