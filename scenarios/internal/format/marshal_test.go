package format_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
)

func init() {
	if _, chosen := os.LookupEnv("RAPID_SEED"); !chosen {
		_ = flag.Set("rapid.seed", "1") // the command line, parsed later, still wins
	}
}

// checkRoundTrip makes sure that s survives being written, and returns the file.
func checkRoundTrip(t rapid.TB, s *spec.Scenario, options ...spec.Option) string {
	t.Helper()
	text := spec.Marshal(s)
	again, err := spec.Parse("elsewhere/copy.yaml", text, options...)
	if err != nil {
		t.Fatalf("%v\nin\n%s", err, text)
	}
	if diff := cmp.Diff(s, again, sameMeaning); diff != "" {
		t.Fatalf("-written +read:\n%s\nin\n%s", diff, text)
	}
	return string(text)
}

func TestTheCatalogSurvivesMarshal(t *testing.T) {
	for _, name := range scenarios.Names() {
		data, _ := scenarios.Read(name)
		s, err := spec.Parse(name, data)
		if err != nil {
			t.Fatal(err)
		}
		checkRoundTrip(t, s)
	}
}

func TestAnyScenarioSurvivesMarshal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkRoundTrip(t, drawScenario(t)) })
}

func TestCommentsCannotChangeAScenario(t *testing.T) {
	s := parseBody(t, "steps: {at: 1s, restart: scheduler}")
	rapid.Check(t, func(t *rapid.T) {
		text := spec.MarshalCommented(s, oddText.Draw(t, "header"), []string{oddText.Draw(t, "step")})
		if again, err := spec.Parse("f", text); err != nil || !cmp.Equal(s, again, sameMeaning) {
			t.Fatalf("%v\nin\n%s", err, text)
		}
	})
}

func TestMarshalIsTidy(t *testing.T) {
	s := parseBody(t, `
description: Two lines become
  one.
nodes: [w-1, w-2, w-3, {name: w-4, cpu: 2000m}]
pods: {name: agent, node: w-2, source: file, image: 1.10, hostPort: 80, memory: 1048576}
deployments: {name: shop, replicas: 1, maxSurge: 25%, labels: {app: shop}}
steps:
  - {at: 90s, restart: kubelet/*, for: 1s}
  - {when: {event: api.scaled-down, actor: deployment-controller, nth: 2}, after: 5ms, pause: deployment-controller/workers, for: 8s}
variants: [{name: old, era: before-812}, {name: new, era: modern}]`)
	wantSame(t, string(spec.MarshalCommented(s, "Found by a search.\n\nTwo steps.", []string{"", "The race."})), `# Found by a search.
#
# Two steps.
apiVersion: simrun/v1
kind: Scenario
name: story
description: Two lines become one.
duration: 2m39.005s
nodes:
  - {name: w, count: 3}
  - {name: w-4, cpu: 2}
pods:
  - {name: agent, node: w-2, source: file, image: "1.10", memory: 1Mi, hostPort: [80]}
deployments:
  - {name: shop}
steps:
  - {at: 1m30s, restart: kubelet/*}
  # The race.
  - when: {event: api.scaled-down, actor: deployment-controller, nth: 2}
    after: 5ms
    pause: deployment-controller/workers
    for: 8s
variants:
  - {name: old, era: before-812}
  - {name: new}
`)
}

func FuzzParse(f *testing.F) {
	for _, name := range scenarios.Names() {
		data, _ := scenarios.Read(name)
		f.Add(data)
	}
	for seed := range 10 {
		f.Add(spec.Marshal(rapid.Custom(drawScenario).Example(seed)))
	}
	f.Add([]byte(preamble + "x-a: &a {name: p}\npods: {<<: [*a], cpu: 1}\nmanifests: {apiVersion: v1, kind: Service, metadata: {name: s}}"))
	name := f.TempDir() + "/fuzz.yaml"
	f.Fuzz(func(t *testing.T, data []byte) {
		if namesOuterPath.Match(data) {
			t.Skip("the reader would walk this machine's folders")
		}
		if s, err := spec.Parse(name, data); err == nil {
			checkRoundTrip(t, s)
		} else if err.Error() == "" {
			t.Fatal("an error with no message")
		}
	})
}

// namesOuterPath matches an absolute path, one that climbs, and escapes for either.
var namesOuterPath = regexp.MustCompile(`(?is)(apply|manifests).*([^\w*]/|\.\.|\\)`)

func BenchmarkMarshalAndParse(b *testing.B) {
	data, _ := scenarios.Read("rollout-under-faults")
	s, err := spec.Parse("f", data)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := spec.Parse("f", spec.Marshal(s)); err != nil {
			b.Fatal(err)
		}
	}
}

// Ten times the nodes, pods and steps should take ten times as long.
func BenchmarkParseAtSize(b *testing.B) {
	for _, size := range []int{1000, 10000} {
		text := slices.Concat([]byte(preamble), []byte("pods:\n"))
		for i := range size {
			text = fmt.Appendf(text, "  - {name: p%d, node: n%[1]d}\n", i)
		}
		text = append(text, "steps:\n"...)
		for i := range size {
			text = fmt.Appendf(text, "  - {at: 1s, restart: kubelet/n%d}\n  - {at: 2s, crash: pod/p%[1]d}\n", i)
		}
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				if _, err := spec.Parse("f", text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
