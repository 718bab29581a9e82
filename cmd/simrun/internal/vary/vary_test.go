package vary

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"example.com/simrun/scenarios/spec"
)

const story = `apiVersion: simrun/v1
kind: Scenario
duration: 5m
pods: [{name: web, node: node-1}]
steps:
  - {at: 10s, restart: kubelet/node-1, for: 2s}
  - {at: 11s, delay: kubelet/node-1/api, for: 20s}
  - {at: 12s, stale: kubelet/node-1/api, by: 3s, for: 4s}
  - {when: {event: pod.killed}, after: 5ms, restart: scheduler, for: 6s}
  - {at: 13s, delete: pod/web}
`

func parse(t testing.TB, text string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("story", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func find(s *spec.Scenario, text string) (Knob, error) {
	r, err := ParseRange(text)
	if err != nil {
		return Knob{}, err
	}
	return r.Find(s, s.Base)
}

func TestSpellings(t *testing.T) {
	s := parse(t, story)
	for want, keys := range map[string]string{
		"steps[2].for":   "steps[2].for steps.2.for .steps[2].for step2.for step-2.for steps/2/for 2.for steps[2] delay.for Delay.Length steps.delay.duration delay",
		"steps[2].at":    "delay.at steps[2].time",
		"steps[3].by":    "stale.by by",
		"steps[4].after": "steps[4].when.after restart.after after",
		"steps[5].at":    "delete steps[5]",
		"network":        "network NETWORK settings.network",
	} {
		for key := range strings.FieldsSeq(keys) {
			if knob, err := find(s, key+"=0..1s"); err != nil || knob.Key != want {
				t.Errorf("%s is %q, %v; want %s", key, knob.Key, err, want)
			}
		}
	}
}

func TestErrors(t *testing.T) {
	s := parse(t, story)
	for text, want := range map[string]string{
		"delay.for":           "KEY=FROM..TO",
		"delay.for=1s":        "KEY=FROM..TO",
		"delay.for=1..5s":     "needs a unit",
		"delay.for=5s..5s":    "less than",
		"delay.for=0s..40d":   "limit",
		"steps[0].for=0..1s":  "numbered from 1",
		"steps[6].for=0..1s":  "story has 5",
		"steps[5].for=0..1s":  "one of steps[1].at (restart)",
		"restart.for=0..1s":   "any of steps[1].for (restart), steps[4].for (restart)",
		"dealy.for=0..1s":     `did you mean "delay.for"`,
		"netwerk=0..1s":       `did you mean "network"`,
		"duration=0..1s":      "timing setting",
		"queue=0..1s":         "not a timing",
		"housekeeping=0s..1s": "above 0s",
	} {
		if _, err := find(s, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", text, err, want)
		}
	}
}

// A knob gives what editing the file would, and leaves the original alone.
func TestWith(t *testing.T) {
	s := parse(t, story)
	for _, c := range []struct {
		key   string
		value time.Duration
		edits []string
	}{
		{"delay.for", time.Minute, []string{"for: 20s", "for: 1m"}},
		{"delay.for", 10 * time.Minute, []string{"for: 20s", "for: 10m", "duration: 5m", "duration: 11m17005ms"}},
		{"delete.at", time.Hour, []string{"at: 13s", "at: 1h", "duration: 5m", "duration: 61m6005ms"}},
		{"stale.by", time.Hour, []string{"by: 3s", "by: 1h"}},
		{"stale.for", time.Second, []string{"for: 4s", "for: 1s"}},
		{"after", 10005 * time.Millisecond, []string{"after: 5ms", "after: 10005ms", "duration: 5m", "duration: 5m10s"}},
	} {
		knob, err := find(s, c.key+"=0..1h")
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := knob.With(c.value); !reflect.DeepEqual(got, parse(t, strings.NewReplacer(c.edits...).Replace(story))) {
			t.Errorf("%s at %s gives\n%s", c.key, c.value, spec.Marshal(got))
		}
	}
	knob, _ := find(s, "network=0..1s")
	if _, v := knob.With(1500 * time.Microsecond); v.Settings().Network.String() != "1.5ms" {
		t.Errorf("network is %s", v.Settings().Network)
	}
	if !reflect.DeepEqual(s, parse(t, story)) {
		t.Error("the original has changed")
	}
}

func FuzzFind(f *testing.F) {
	s := parse(f, story)
	for _, seed := range []string{"steps[2].for=0..1s", "network=1ms..2d", "=0..1s", "99999999999999999999=0..1s"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		knob, err := find(s, text)
		if err != nil {
			return
		}
		if again, err := find(s, knob.Key+"=1s..2s"); err != nil || again.Meaning != knob.Meaning {
			t.Errorf("%q is echoed as %q, which means something else: %v", text, knob.Key, err)
		}
		r, _ := ParseRange(text)
		if _, v := knob.With(r.From); v.Settings().Housekeeping.Max == 0 {
			t.Errorf("%q stops time", text)
		}
	})
}
