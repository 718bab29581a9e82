package main

import (
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/child"
	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
)

var seeds = flag.Int("seeds", 4, "how many seeds TestReplay plays twice")

// The test binary is its own simrun-real, unless $SIMRUN_REAL names another.
func TestMain(m *testing.M) {
	if slices.Equal(os.Args[1:], []string{child.Command}) {
		main()
		return
	}
	if os.Getenv(child.Variable) == "" {
		_ = os.Setenv(child.Variable, os.Args[0]) // It fails only for a malformed name.
	}
	os.Exit(m.Run())
}

// onLatest reads a scenario, and gives it one run of one variant that expects nothing.
func onLatest(t testing.TB, text []byte) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("test.yaml", text, spec.ForRealEngine())
	if err != nil {
		t.Fatal(err)
	}
	s.Base.Era, s.Base.Violates, s.Runs = "1.37", nil, 1
	s.Variants = []spec.Variant{s.Base}
	return s
}

func bundled(t testing.TB, name string) *spec.Scenario {
	text, _ := scenarios.Read(name)
	return onLatest(t, text)
}

func play(t testing.TB, s *spec.Scenario, options model.Options) model.VariantResult {
	t.Helper()
	var err error
	options.Engine, err = model.RealEngine()
	if err != nil {
		t.Fatal(err)
	}
	result, err := model.Run(t.Context(), s, options)
	if err != nil {
		t.Fatal(err)
	}
	if v := result.Variants[0]; v.Incomplete != "" {
		t.Fatal(v.Incomplete)
	}
	return result.Variants[0]
}

// What the catalog says of today's Kubernetes holds of its own code, and a finding
// points at the line that did it.
func TestCatalog(t *testing.T) {
	for _, c := range []struct {
		name   string
		breaks spec.Invariant
		site   string
	}{
		{name: "restart-race"},
		{name: "cache-lags-past-expiry"},
		{"half-written-manifest", spec.NoPrematureKill, `pkg/kubelet/kubelet.go:\d+`},
		{"readmission", spec.NoPrematureKill, `HandlePodAdditions \(pkg/kubelet/kubelet.go:\d+`},
		{"lost-create-reply", spec.NoSurplusPods, `manageReplicas, pkg/controller/replicaset/replica_set.go:\d+`},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := bundled(t, c.name)
			s.Runs = 2
			v := play(t, s, model.Options{})
			if c.breaks == "" {
				if !v.OK || len(v.Warnings) > 0 {
					t.Errorf("broke %v, with the warnings %q", v.Violated, v.Warnings)
				}
				return
			}
			if v.Violated[c.breaks] == 0 || len(v.Violated) != 1 {
				t.Fatalf("broke %v, want %s", v.Violated, c.breaks)
			}
			var story []string
			for _, cause := range v.Findings[0].Causes {
				story = append(story, cause.Message)
			}
			if told := strings.Join(story, "\n"); !regexp.MustCompile(c.site).MatchString(told) || len(v.Trace.States) == 0 {
				t.Errorf("no %s, or no timeline, with the story:\n%s", c.site, told)
			}
		})
	}
}

// threeNodes rolls a Deployment while the controller manager restarts and a kubelet is
// away for long enough that its node is marked.
const threeNodes = `
apiVersion: simrun/v1
kind: Scenario
duration: 10m
nodes: [{name: node, count: 3}]
deployments: [{name: web, replicas: 6}]
steps:
  - {at: 10s, set: deployment/web, image: v2}
  - {at: 12s, restart: controller-manager, for: 2s}
  - {at: 2m, restart: kubelet/node-2, for: 2m}
`

// A seed gives one digest: alone and unrecorded, or recorded beside other runs.
func TestReplay(t *testing.T) {
	for name, s := range map[string]*spec.Scenario{"one node": bundled(t, "restart-race"), "three nodes": onLatest(t, []byte(threeNodes))} {
		t.Run(name, func(t *testing.T) {
			digests := func(jobs int, record bool) []string {
				all := make([]string, *seeds)
				_, err := parallel.Each(t.Context(), jobs, len(all), func(i int) bool {
					seeded := *s
					seeded.Seed = uint64(i + 1)
					all[i] = play(t, &seeded, model.Options{Record: record}).Digest
					return true
				})
				if err != nil {
					t.Fatal(err)
				}
				return all
			}
			first, second := digests(1, false), digests(3, true)
			for i := range first {
				if first[i] != second[i] {
					t.Errorf("seed %d gave %s, and then %s", i+1, first[i], second[i])
				}
			}
			if distinct := len(slices.Compact(slices.Sorted(slices.Values(first)))); distinct != len(first) {
				t.Errorf("%d seeds gave only %d digests", len(first), distinct)
			}
		})
	}
}
