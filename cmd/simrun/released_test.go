package main

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/spec"
)

// eachRelease runs a test on each folder of files that a release saved.
// docs/testing.md says what such a folder holds.
func eachRelease(t *testing.T, test func(t *testing.T, folder string)) {
	t.Parallel()
	for _, folder := range glob(t, "testdata/released/v*") {
		t.Run(filepath.Base(folder), func(t *testing.T) { test(t, folder) })
	}
}

func glob(t *testing.T, patterns ...string) (paths []string) {
	t.Helper()
	for _, pattern := range patterns {
		matches, err := filepath.Glob(pattern)
		if err != nil || len(matches) == 0 {
			t.Fatalf("nothing matches %s: %v", pattern, err)
		}
		paths = append(paths, matches...)
	}
	return paths
}

func contents(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func fromJSON[T any](t *testing.T, text string) (value T) {
	t.Helper()
	err := json.Unmarshal([]byte(text), &value)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

// yamlFields is a scenario's text without its comments and layout.
func yamlFields(t *testing.T, text string) (fields map[string]any) {
	t.Helper()
	err := yaml.Unmarshal([]byte(text), &fields)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return fields
}

func shrunkSamples(t *testing.T, folder string) []string {
	return glob(t, folder+"/shrunk/*.yaml", folder+"/shrunk/*/*.yaml")
}

// ignoreNewlyRead lets a manifest give the fields that the release skipped.
var ignoreNewlyRead = cmp.FilterPath(func(path cmp.Path) bool {
	key, isKey := path.Last().(cmp.MapIndex)
	then, _ := path.Last().Values()
	return isKey && !then.IsValid() && slices.Contains([]string{"containerName", "readinessProbe", "selector"}, key.Key().String())
}, cmp.Ignore())

// What is read from a sample is written out again with every field that the release wrote.
func TestReleasedScenariosOpenWhole(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		check := func(path, want string, options ...cmp.Option) {
			s, err := spec.Load(path)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(yamlFields(t, want), yamlFields(t, string(spec.Marshal(s))), options...); diff != "" {
				t.Errorf("%s (-then +now):\n%s", path, diff)
			}
		}
		for _, path := range glob(t, folder+"/written/*") {
			stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
			check(path, contents(t, folder, "rewritten", stem+".yaml"), ignoreNewlyRead)
		}
		for _, path := range append(shrunkSamples(t, folder), glob(t, folder+"/rewritten/*")...) {
			check(path, contents(t, path))
		}
	})
}

// sampleVerdict is what running a file means, whatever each seed's exact run.
type sampleVerdict struct {
	File     string
	Status   status
	Name     string
	Variants []variantVerdict
}

type variantVerdict struct {
	Name, Era                    string
	OK                           bool
	Expected, Violated, Culprits []string
	// Objects has only those fields of each summary that do not depend on the seed.
	Objects map[string]summaryFields
}

type summaryFields map[string]any

// falseAlarms has the steps with which the release found harm in 1.34 that Kubernetes does not
// do, and the flags that bring back what its models took 1.34 to be.
var falseAlarms = map[string][]string{
	// The controller manager's lists are consistent.
	"stale: replicaset-controller/": {"--era", "1.33", "--set", "podLifecycle=basic"},
	// The kubelet's later writes of the pod's status make up for the event.
	"drop: kubelet/node-1/api, event: added": {"--set", "podLifecycle=basic"},
}

// verdictOf runs a sample. One with a false alarm may pass, and is then run with its flags.
func verdictOf(t *testing.T, folder, file string) sampleVerdict {
	t.Helper()
	verdict, text := verdictWith(t, folder, file), contents(t, folder, file)
	for step, flags := range falseAlarms {
		if verdict.Status == asExpected && strings.Contains(text, step) {
			earlier := verdictWith(t, folder, file, flags...)
			earlier.Variants[0].Name, earlier.Variants[0].Era = verdict.Variants[0].Name, verdict.Variants[0].Era
			return earlier
		}
	}
	return verdict
}

func verdictWith(t *testing.T, folder, file string, flags ...string) sampleVerdict {
	t.Helper()
	type variant struct {
		variantVerdict
		Violated map[string]int
		Findings []struct{ Actor string }
	}
	type scenario struct {
		Name     string
		Variants []variant
	}
	out := run(t, folder, "", append([]string{"simrun", "run", file, "-o", "json"}, flags...)...)
	result := fromJSON[struct{ Scenarios [1]scenario }](t, out.stdout).Scenarios[0]
	verdict := sampleVerdict{File: file, Status: out.status, Name: result.Name}
	for _, v := range result.Variants {
		culprits := map[string]bool{}
		for _, finding := range v.Findings {
			culprits[finding.Actor] = true
		}
		v.variantVerdict.Violated, v.Culprits = slices.Sorted(maps.Keys(v.Violated)), slices.Sorted(maps.Keys(culprits))
		verdict.Variants = append(verdict.Variants, v.variantVerdict)
	}
	return verdict
}

// ignoreAddedFields lets a summary have more fields than were saved, and more objects have one.
var ignoreAddedFields = cmp.FilterPath(func(path cmp.Path) bool {
	then, _ := path.Last().Values()
	within := []reflect.Type{reflect.TypeFor[summaryFields](), reflect.TypeFor[map[string]summaryFields]()}
	return len(path) > 1 && slices.Contains(within, path.Index(-2).Type()) && !then.IsValid()
}, cmp.Ignore())

func TestReleasedScenariosKeepTheirVerdicts(t *testing.T) {
	eachRelease(t, func(t *testing.T, folder string) {
		verdicts := fromJSON[[]sampleVerdict](t, contents(t, folder, "verdicts.json"))
		if samples := len(glob(t, folder+"/written/*")) + len(shrunkSamples(t, folder)); samples != len(verdicts) {
			t.Errorf("%d samples have %d verdicts", samples, len(verdicts))
		}
		for _, want := range verdicts {
			if diff := cmp.Diff(want, verdictOf(t, folder, want.File), cmpopts.EquateEmpty(), ignoreAddedFields); diff != "" {
				t.Errorf("%s (-then +now):\n%s", want.File, diff)
			}
		}
	})
}
