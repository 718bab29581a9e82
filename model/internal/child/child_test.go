package child

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// fake is the path of a program that plays the models.
var fake string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "fake")
	if err != nil {
		log.Fatal(err)
	}
	defer remove(dir)
	fake = filepath.Join(dir, program)
	out, err := exec.Command("go", "build", "-ldflags=-s", "-buildvcs=false", "-o", fake, "./testdata/fake").CombinedOutput()
	if err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	m.Run()
}

// engine gives the fake a temporary folder that must be empty at the end.
func engine(t *testing.T) Engine {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Cleanup(func() {
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
	return Engine{program: fake, limits: stockLimits, release: "1.37"}
}

func parse(t *testing.T, text string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("test.yaml", []byte("apiVersion: simrun/v1\nkind: Scenario\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func plainOptions() cluster.Options {
	return cluster.Options{Settings: spec.Modern.Settings(), Chooser: sim.Seed(1)}
}

// account is all that callers learn of a run.
type account struct {
	Outcome  cluster.Outcome
	Details  cluster.Details
	Observed []sim.Event
	Trace    sim.Trace
}

func accountOf(t *testing.T, e cluster.Engine, s *spec.Scenario, v spec.Variant) (a account) {
	t.Helper()
	observe := func(e sim.Event) { a.Observed = append(a.Observed, e) }
	o := e.Play(t.Context(), s, cluster.Options{Settings: v.Settings(), Checks: v.Checks, Chooser: sim.Seed(s.Seed), Observe: observe, Trace: &a.Trace})
	a.Outcome = cluster.Outcome{Findings: o.Findings, Digest: o.Digest, Steps: o.Steps, End: o.End, Err: o.Err}
	a.Details = cluster.Details{Warnings: o.Warnings(), Summaries: o.Summaries()}
	for i, e := range a.Trace.Events {
		if _, finding := e.Note.(sim.Finding); !finding {
			a.Trace.Events[i].Note = sim.Text(e.Message())
		}
	}
	return a
}

func TestNothingIsLostOnTheTrip(t *testing.T) {
	e := engine(t)
	manifest := filepath.Join(t.TempDir(), "pod.yaml")
	err := os.WriteFile(manifest, []byte("{apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {containers: [{name: c, image: i}]}}"), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	// Warnings and findings name lines, and events name the paths of what was applied.
	all := []*spec.Scenario{parse(t, fmt.Sprintf(`pods: [{name: a}]
steps:

  - {at: 1s, apply: %q}
  - {at: 2s, expect: pod/a, starts: 7}

  - {at: 3s, restart: job-controller}`, manifest))}
	for _, name := range scenarios.Names() {
		text, _ := scenarios.Read(name)
		s, err := spec.Parse(name, text)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, s)
	}
	compared := 0
	for _, s := range all {
		got := accountOf(t, e, s, s.Variants[0])
		if errors.Is(got.Outcome.Err, cluster.ErrRefused) {
			continue
		}
		compared++
		want := accountOf(t, cluster.Models{}, s, s.Variants[0])
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(cluster.Outcome{})); diff != "" {
			t.Errorf("%s (-here +in a child):\n%s", s.Name, diff)
		}
	}
	if compared < len(all)*3/4 {
		t.Errorf("compared only %d of %d scenarios", compared, len(all))
	}
}

func TestBreakdowns(t *testing.T) {
	for _, c := range []struct {
		name        string
		limits      limits
		why, stacks string
	}{
		{"hangs", limits{silence: time.Second, memory: 1 << 40}, "hung", "main.play"},
		{"hogs", limits{silence: time.Minute, memory: 100 << 20}, "ran out of memory: the limit is 100 MiB", "main.play"},
		{"dies", stockLimits, "died in mid-run: exit status 2", "panic: out of order"},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := engine(t)
			e.limits = c.limits
			err := e.Play(t.Context(), parse(t, "name: "+c.name), plainOptions()).Err
			got, ok := errors.AsType[*cluster.Breakdown](err)
			if !ok || !strings.Contains(got.Why, c.why) || !strings.Contains(got.Stacks, c.stacks) {
				t.Errorf("got %#v", err)
			}
		})
	}
}

func TestASlowRunIsNoHang(t *testing.T) {
	e := engine(t)
	e.limits.silence = 2 * time.Second
	err := e.Play(t.Context(), parse(t, "name: plods"), plainOptions()).Err
	if err != nil {
		t.Error(err)
	}
}

// writerFunc is a log that does something when the run first writes to it.
type writerFunc func()

func (f writerFunc) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

func TestCancellingEndsTheChild(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	e := engine(t)
	e.log = writerFunc(cancel)
	err := e.Play(ctx, parse(t, "name: hangs"), plainOptions()).Err
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestRefusals(t *testing.T) {
	e := engine(t)
	for text, want := range map[string]string{
		"nodes: [{name: n, count: 51}]":                                       "it has 51 nodes, and the limit is 50",
		"nodes: [{name: n, count: 50}]\nsteps: [{at: 1s, create: node/more}]": "it has 51 nodes",
		"choices: [0, 0]": "`choices` fix an ordering of the models' steps",
		"\n\nsteps: [{at: 1s, stale: job-controller/pods, by: 1s, for: 1s}]": "cannot play test.yaml: line 5: no stale list",
	} {
		s := parse(t, text)
		for _, err := range []error{e.Check(t.Context(), parse(t, ""), s), e.Play(t.Context(), s, plainOptions()).Err} {
			if !errors.Is(err, cluster.ErrRefused) || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", text, err, want)
			}
		}
	}
}

func TestAnotherBuildIsRefused(t *testing.T) {
	for _, script := range []string{"echo simrun-real 00000000; exec sleep 1000", "echo usage >&2; exit 2", "exec yes"} {
		e := engine(t)
		e.program = filepath.Join(t.TempDir(), program)
		err := os.WriteFile(e.program, []byte("#!/bin/sh\n"+script), 0o700)
		if err == nil {
			err = e.Check(t.Context())
		}
		if !errors.Is(err, cluster.ErrRefused) || !strings.Contains(err.Error(), "another version or build") || !strings.Contains(err.Error(), "`make real`") {
			t.Errorf("%s: got %v", script, err)
		}
	}
}

func TestFind(t *testing.T) {
	for _, c := range []struct{ variable, path, want string }{
		{fake, "", fake},
		{"", filepath.Dir(fake), fake},
		{fake + "-missing", filepath.Dir(fake), ""},
		{"", "", ""},
	} {
		t.Setenv(Variable, c.variable)
		t.Setenv("PATH", c.path)
		e, err := Find()
		if e.program != c.want || (c.want == "") != errors.Is(err, cluster.ErrRefused) || !errors.Is(e.Check(t.Context()), err) {
			t.Errorf("%+v: found %q (%v)", c, e.program, err)
		}
	}
}

func TestEverySettingIsObeyedOrRefused(t *testing.T) {
	stock := spec.Era("1.37").Settings()
	fixed := []string{"housekeeping", "expectationsTimeout", "crashBackOff", "crashBackOffMax", "nodeMonitorGrace"}
	for _, setting := range spec.AllSettings() {
		values := setting.Values
		if values == nil {
			values = []string{"7s", setting.In(stock)}
		}
		for _, value := range values {
			o, err := spec.ParseOverride(setting.Key, value)
			if err != nil {
				t.Fatal(err)
			}
			_, err = Engine{}.Bind(spec.Variant{Era: "1.37", Overrides: []spec.Override{o}}, nil)
			want := value == setting.In(stock) || (setting.Values == nil && !slices.Contains(fixed, setting.Key))
			if (err == nil) != want {
				t.Errorf("%s: got %v", o, err)
			}
		}
	}
}

func TestEras(t *testing.T) {
	var played []string
	for _, era := range slices.Concat(spec.Eras(), spec.Releases()) {
		b, err := Engine{}.Bind(spec.Variant{Era: era}, nil)
		if err == nil {
			played = append(played, fmt.Sprint(era, " ", b.Kubernetes, " ", strings.Contains(b.Caveat, "emulating")))
		}
	}
	want := []string{"modern 1.34 true", "1.34 1.34 true", "1.35 1.35 true", "1.36 1.36 true", "1.37 1.37 false"}
	if !slices.Equal(played, want) {
		t.Errorf("got %q, want %q", played, want)
	}
}
