package model

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Result is the verdict on a scenario. Its JSON is that of `simrun -o json`.
type Result struct {
	Name     string          `json:"name"`
	OK       bool            `json:"ok"`
	Variants []VariantResult `json:"variants"`
}

// VariantResult is the verdict on one variant.
type VariantResult struct {
	Name string   `json:"name"`
	Era  spec.Era `json:"era"`
	// Engine is "model" or "real". Kubernetes is the release that was played or, for an
	// era that is named after a change, that name.
	Engine     string `json:"engine"`
	Kubernetes string `json:"kubernetes"`
	// Note, unless empty, says how what was played falls short of that release.
	Note string `json:"note,omitempty"`
	// OK is set if the invariants broken in any run are exactly those expected.
	OK       bool             `json:"ok"`
	Runs     int              `json:"runs"`
	Expected []spec.Invariant `json:"expected"`
	// Violated counts the runs that broke each invariant.
	Violated map[spec.Invariant]int `json:"violated"`
	// Incomplete, unless empty, says why there is no verdict.
	Incomplete string `json:"incomplete,omitempty"`
	// Stacks is what the real engine printed if it hung, ran out of memory or died.
	Stacks string `json:"stacks,omitempty"`
	// PreventedBy lists the single settings, as KEY=VALUE, with which the described
	// run and its neighbours break none of the same invariants. It is filled in
	// if Options.Diagnose is set.
	PreventedBy []string `json:"preventedBy,omitempty"`

	// The rest describes one run: the one that reached no verdict, else the first
	// that violates, else the first.
	Seed     uint64             `json:"seed"`
	Digest   string             `json:"digest"`
	Findings []Finding          `json:"findings"`
	Objects  map[string]Summary `json:"objects"`
	Warnings []string           `json:"warnings"`
	// Observations are the findings of the invariants that were not asked for, up to 20 of each.
	// Shortfalls has a line for each workload that fell below its own bounds or did not reach
	// its goal. Neither changes the verdict.
	Observations []Finding `json:"observations,omitempty"`
	Shortfalls   []string  `json:"shortfalls,omitempty"`
	// End is when that run ended.
	End Seconds `json:"-"`
	// Trace is nil unless the run has findings or Options.Record was set.
	Trace *sim.Trace `json:"-"`
}

// Seconds is a simulated time, which JSON gives in seconds.
type Seconds time.Duration

// MarshalJSON implements [json.Marshaler].
func (s Seconds) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, time.Duration(s).Round(time.Microsecond).Seconds(), 'f', -1, 64), nil
}

// Finding is one breach of an invariant.
type Finding struct {
	Invariant spec.Invariant `json:"invariant"`
	At        Seconds        `json:"at"`
	Actor     string         `json:"actor"`
	Object    string         `json:"object"`
	Message   string         `json:"message"`
	// Believed and Truth set the actor's view beside the real state.
	Believed string  `json:"believed,omitempty"`
	Truth    string  `json:"truth,omitempty"`
	Causes   []Cause `json:"causes"`
	// PreventedBy is VariantResult.PreventedBy for this finding's invariant alone.
	PreventedBy []string `json:"preventedBy,omitempty"`
	// Known is nil unless the run's events show a flaw of the catalog at work.
	Known *Known `json:"known,omitempty"`
}

// Known is a flaw of Kubernetes that a scenario of the catalog shows.
type Known struct {
	Scenario string `json:"scenario"`
	// Upstream is its report or else its fix, such as "kubernetes#129795", and FixedIn the first release
	// without it, such as "1.36". Workaround is a sentence on what a user can do. Each may be empty.
	Upstream   string `json:"upstream"`
	FixedIn    string `json:"fixedIn"`
	Workaround string `json:"workaround,omitempty"`
}

// Cause is one of the events that led to a finding.
type Cause struct {
	At      Seconds    `json:"at"`
	Actor   string     `json:"actor"`
	Event   spec.Event `json:"event"`
	Object  string     `json:"object"`
	Message string     `json:"message"`
}

// surprises reports whether any run broke an invariant that it was not meant to.
func (r *VariantResult) surprises() bool {
	for invariant := range r.Violated { //maporder:ok any one will do
		if !slices.Contains(r.Expected, invariant) {
			return true
		}
	}
	return false
}

func (r *VariantResult) addFindings() {
	if r.Trace == nil {
		return
	}
	for _, e := range r.Trace.Events {
		note, ok := e.Note.(sim.Finding)
		if !ok {
			continue
		}
		r.Findings = append(r.Findings, Finding{
			Invariant: spec.Invariant(note.Invariant), At: Seconds(e.At), Actor: e.Actor, Object: e.Object,
			Message: note.Message, Believed: note.Believed, Truth: note.Truth, Causes: r.causes(note.Causes),
		})
	}
}

func (r *VariantResult) addHarm(harm cluster.Harm) {
	if r.Trace != nil {
		for _, f := range harm.Observations {
			r.Observations = append(r.Observations, Finding{
				Invariant: f.Invariant, At: Seconds(f.At), Actor: f.Actor, Object: f.Object,
				Message: f.Message, Believed: f.Believed, Truth: f.Truth, Causes: r.causes(f.Clues),
			})
		}
	}
	r.Shortfalls = harm.Shortfalls
}

func (r *VariantResult) causes(ids []sim.EventID) []Cause {
	causes := []Cause{}
	for _, id := range ids {
		e := r.Trace.Event(id)
		causes = append(causes, Cause{Seconds(e.At), e.Actor, spec.Event(e.Kind), e.Object, e.Message()})
	}
	return causes
}

// Summary is how an object stands at the end. Its JSON has only the fields that
// apply to its Kind; docs/scenarios.md defines them.
type Summary struct {
	Kind                             spec.Kind
	Replicas, Running, Ready, Starts int
	Images                           map[string]int
	MinReady, PeakPods               int
	Created, Deleted                 int
	Revisions                        map[int]int
	ScaleWrites                      [][2]int
	Balancers                        int

	Phase, Reason, Node               string
	APIReady, Exists                  bool
	PeakRunning, Terminating, Evicted int
	Succeeded, Failed                 int
	Complete                          bool
	// NodeReady is a Node's field ready.
	NodeReady               bool
	Pods                    int
	Endpoints, MinEndpoints int
	DisruptionsAllowed      int
}

// MarshalJSON implements [json.Marshaler].
func (s Summary) MarshalJSON() ([]byte, error) {
	var fields []string
	for _, field := range truth.Fields(s.Kind) {
		value, err := json.Marshal((*truth.Summary)(&s).Value(field))
		if err != nil {
			return nil, err
		}
		if string(value) != "null" {
			fields = append(fields, `"`+string(field)+`":`+string(value))
		}
	}
	return []byte("{" + strings.Join(fields, ",") + "}"), nil
}
