package controlplane_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/model/real/internal/controlplane"
	"example.com/simrun/model/real/internal/engine"
	"example.com/simrun/model/real/internal/world"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// playVariable holds a request, for a test binary that is to play one run and exit.
const playVariable = "SIMRUN_TEST_PLAY"

type request struct {
	File, Release, Dir string
	Seed               sim.Seed
	Unrecorded, Logged bool
	// Crash names a process that is to panic once, some seconds into the run.
	Crash spec.Pattern
}

type result struct {
	Err      string
	Digest   uint64
	End      time.Duration
	Findings []invariant.Finding
	Warnings []string
	Events   []event
	Writes   []write

	usage *syscall.Rusage
}

type event struct {
	ID, Cause                    sim.EventID
	At                           time.Duration
	Kind, Actor, Object, Message string
}

// write is one version of an object. Those of the warm-up are at 0s.
type write struct {
	At         time.Duration
	By, Object string
	// JSON is empty if the object is gone.
	JSON json.RawMessage `json:",omitempty"`
}

func TestMain(m *testing.M) {
	asked := os.Getenv(playVariable)
	if asked == "" {
		os.Exit(m.Run())
	}
	err := serve(asked)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve(asked string) error {
	var r request
	err := json.Unmarshal([]byte(asked), &r)
	if err != nil {
		return err
	}
	s, err := spec.Load(r.File, spec.KeepManifests())
	if err != nil {
		return err
	}
	var answer result
	variant := s.Base
	variant.Era = spec.Modern
	options := cluster.Options{Settings: variant.Settings(), Checks: spec.KnownInvariants(), Chooser: r.Seed}
	if !r.Unrecorded {
		options.Trace = &sim.Trace{}
		controlplane.OnFirstStart("*", answer.follow)
	}
	controlplane.OnFirstStart(r.Crash, crashSoon)
	run := engine.Request{Release: cmp.Or(r.Release, "1.37"), Dir: r.Dir}
	if r.Logged {
		run.Log = os.Stderr
	}
	o := engine.Play(s, options, run)
	answer.Digest, answer.End, answer.Findings, answer.Warnings = o.Digest, o.End, o.Findings, o.Warnings()
	if o.Err != nil {
		answer.Err = o.Err.Error()
	}
	if options.Trace != nil {
		for _, e := range options.Trace.Events {
			answer.Events = append(answer.Events, event{e.ID, e.Cause, e.At, string(e.Kind), e.Actor, e.Object, e.Message()})
		}
	}
	return json.NewEncoder(os.Stdout).Encode(answer)
}

func crashSoon(*world.World) {
	time.AfterFunc(10*time.Second, func() { podutil.IsPodReady(nil) })
}

func (r *result) follow(w *world.World) {
	w.Store.Observe(func(by api.Author, change *api.Change) {
		next := write{At: w.Kernel.Elapsed(), By: by.Name, Object: change.Key.Path}
		if change.New != nil {
			next.JSON = w.Server.JSON(change.New)
		}
		r.Writes = append(r.Writes, next)
	})
}

// play fails the test unless the run reaches a verdict.
func play(t testing.TB, r request) *result {
	t.Helper()
	r.Dir = t.TempDir()
	asked, _ := json.Marshal(r)
	var stderr bytes.Buffer
	child := exec.CommandContext(t.Context(), os.Args[0])
	child.Env, child.Stderr = append(os.Environ(), playVariable+"="+string(asked)), &stderr
	out, err := child.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", r.File, err, &stderr)
	}
	answer := &result{usage: child.ProcessState.SysUsage().(*syscall.Rusage)}
	err = json.Unmarshal(out, answer)
	if err != nil || answer.Err != "" {
		t.Fatalf("%s: %v %s", r.File, err, answer.Err)
	}
	return answer
}

// playClean plays a file of testdata, which must break no invariant.
func playClean(t *testing.T, name string) *result {
	t.Helper()
	t.Parallel()
	r := play(t, request{File: "testdata/" + name + ".yaml", Seed: 1})
	for _, f := range r.Findings {
		t.Errorf("%s at %s: %s", f.Invariant, f.At, f.Message)
	}
	return r
}

// find lists the events of a kind whose actor and object match patterns.
func (r *result) find(kind spec.Event, actor, object spec.Pattern) []event {
	return slices.DeleteFunc(slices.Clone(r.Events), func(e event) bool {
		return e.Kind != string(kind) || !actor.Match(e.Actor) || !object.Match(e.Object)
	})
}

func (r *result) warns(text string) bool {
	return slices.ContainsFunc(r.Warnings, func(w string) bool { return strings.Contains(w, text) })
}

// objectsAt decodes the objects that match a pattern, as they were at a time, in order of creation.
func objectsAt[T any](t *testing.T, r *result, at time.Duration, pattern spec.Pattern) []*T {
	t.Helper()
	var names []string
	latest := map[string]json.RawMessage{}
	for _, w := range r.Writes {
		if w.At <= at && pattern.Match(w.Object) {
			if !slices.Contains(names, w.Object) {
				names = append(names, w.Object)
			}
			latest[w.Object] = w.JSON
		}
	}
	var objects []*T
	for _, name := range names {
		if len(latest[name]) == 0 {
			continue
		}
		object := new(T)
		err := json.Unmarshal(latest[name], object)
		if err != nil {
			t.Fatal(err)
		}
		objects = append(objects, object)
	}
	return objects
}

func objectAt[T any](t *testing.T, r *result, at time.Duration, pattern spec.Pattern) *T {
	t.Helper()
	objects := objectsAt[T](t, r, at, pattern)
	if len(objects) != 1 {
		t.Fatalf("at %s there are %d of %s, want 1", at, len(objects), pattern)
	}
	return objects[0]
}
