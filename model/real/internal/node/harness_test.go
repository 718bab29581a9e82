package node_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/model/real/internal/engine"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// childVariable makes the test binary play the run on its standard input, since a
// program can play only one.
const childVariable = "SIMRUN_NODE_TEST_CHILD"

// run says what to play: the scenario's variant named modern, or else its last.
type run struct {
	// Scenario is a file's text. If it is empty, the seed generates one of bare pods.
	Scenario string
	Seed     uint64
	Release  string
	// Models plays the models instead.
	Models, Unrecorded bool
	// Log and Profile, unless empty, are the files for the components' log and a CPU profile.
	Log, Profile string
	Dir          string
}

type result struct {
	Scenario  string
	Err       string
	Digest    uint64
	End       time.Duration
	Findings  []invariant.Finding
	Violates  []spec.Invariant
	Warnings  []string
	Summaries map[string]truth.Summary
	Events    []event
	// Stories has the events that explain each finding.
	Stories [][]event
	Beliefs []sim.Belief
	States  []sim.State
}

type event struct {
	At                           time.Duration
	Kind, Actor, Object, Message string
}

func (e event) String() string {
	return fmt.Sprintf("%9.3fs %s %s: %s", e.At.Seconds(), e.Kind, e.Actor, e.Message)
}

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		os.Exit(m.Run())
	}
	var r run
	check(json.NewDecoder(os.Stdin).Decode(&r))
	check(json.NewEncoder(os.Stdout).Encode(r.playHere()))
}

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func create(path string) *os.File {
	file, err := os.Create(path)
	check(err)
	return file
}

func (r run) scenario() *spec.Scenario {
	for source := rand.New(rand.NewPCG(r.Seed, 0)); r.Scenario == ""; {
		s := generate.Scenario(source, generate.Options{Shape: generate.BarePods, Faults: generate.Healthy()})
		if engine.Refusal(s) == nil {
			return s
		}
	}
	s, err := spec.Parse("scenario.yaml", []byte(r.Scenario), spec.KeepManifests())
	check(err)
	return s
}

func (r run) playHere() result {
	if r.Profile != "" {
		check(pprof.StartCPUProfile(create(r.Profile)))
		defer pprof.StopCPUProfile()
	}
	s := r.scenario()
	variant := s.Variants[len(s.Variants)-1]
	for _, v := range s.Variants {
		if v.Name == string(spec.Modern) {
			variant = v
		}
	}
	options := cluster.Options{Settings: variant.Settings(), Checks: variant.Checks, Chooser: sim.Seed(r.Seed)}
	if !r.Unrecorded {
		options.Trace = &sim.Trace{}
	}
	request := engine.Request{Release: r.Release, Dir: r.Dir}
	if r.Log != "" {
		request.Log = create(r.Log)
	}
	var outcome *cluster.Outcome
	if r.Models {
		outcome = cluster.Play(context.Background(), s, options)
	} else {
		outcome = engine.Play(s, options, request)
	}
	out := result{Digest: outcome.Digest, End: outcome.End, Findings: outcome.Findings, Violates: variant.Violates, Warnings: outcome.Warnings(), Summaries: outcome.Summaries()}
	if r.Scenario == "" {
		out.Scenario = string(spec.Marshal(s))
	}
	if outcome.Err != nil {
		out.Err = outcome.Err.Error()
	}
	if options.Trace != nil {
		out.read(options.Trace)
	}
	return out
}

func (r *result) read(trace *sim.Trace) {
	r.Beliefs, r.States = trace.Beliefs, trace.States
	for _, e := range trace.Events {
		r.Events = append(r.Events, event{e.At, string(e.Kind), e.Actor, e.Object, e.Message()})
		if finding, ok := e.Note.(sim.Finding); ok {
			var story []event
			for _, id := range finding.Causes {
				story = append(story, r.Events[id-1])
			}
			r.Stories = append(r.Stories, story)
		}
	}
}

// play runs a child, under the program that wrapper names if there is one. The run
// must reach a verdict.
func (r run) play(t testing.TB, wrapper ...string) result {
	t.Helper()
	if r.Release == "" {
		r.Release = "1.37"
	}
	if r.Dir == "" {
		r.Dir = t.TempDir()
	}
	input, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var stderr strings.Builder
	argv := slices.Concat(wrapper, os.Args[:1])
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stderr = append(os.Environ(), childVariable+"=1"), bytes.NewReader(input), &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("seed %d: %v\n%s", r.Seed, err, &stderr)
	}
	var out result
	err = json.Unmarshal(output, &out)
	if err != nil || out.Err != "" {
		t.Fatalf("seed %d: %v %s\n%s", r.Seed, err, out.Err, out.Scenario)
	}
	return out
}

// broken lists the invariants that the run broke.
func (r result) broken() (names []spec.Invariant) {
	for _, f := range r.Findings {
		names = append(names, f.Invariant)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// of picks out the events of one kind.
func (r result) of(kind spec.Event) []event {
	return slices.DeleteFunc(slices.Clone(r.Events), func(e event) bool { return e.Kind != string(kind) })
}

func (r result) String() string { return r.Scenario + lines(r.Events) }

func lines(events []event) string {
	var text strings.Builder
	for _, e := range events {
		fmt.Fprintln(&text, e)
	}
	return text.String()
}
