package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/podhistory"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
)

// subject is what a facet is about.
type subject struct{ object, what string }

func (s subject) kind() string {
	kind, _, _ := strings.Cut(s.object, "/")
	return strings.TrimSpace(kind + " " + s.what)
}

// subjects lists those of two runs, in order.
func subjects[V any](a, b map[subject]V) []subject {
	order := func(a, b subject) int { return cmp.Or(cmp.Compare(a.object, b.object), cmp.Compare(a.what, b.what)) }
	all := append(slices.SortedFunc(maps.Keys(a), order), slices.SortedFunc(maps.Keys(b), order)...)
	slices.SortFunc(all, order)
	return slices.Compact(all)
}

// view is what a user would see of a run.
type view struct {
	// values has the verdicts and the summaries' fields.
	values map[subject]string
	lives  map[subject][]podhistory.Entry
	end    time.Duration
	// steps counts each step of a run that made hundreds of pods several times, since a sync reads them all.
	steps int64
	// landmarks has an entry for each such event.
	landmarks []podhistory.Entry
}

const (
	holds  = "holds"
	broken = "is broken"
)

// podsPerStep is how many pods a sync reads in the time of one ordinary step.
const podsPerStep = 50

func viewOf(r run) *view {
	v := &view{values: map[subject]string{{what: "verdict"}: "is reached"}, lives: map[subject][]podhistory.Entry{}, end: r.End}
	if r.Err != nil {
		v.values[subject{what: "verdict"}] = "is not reached: " + r.Err.Error()
	}
	for _, invariant := range spec.KnownInvariants() {
		v.values[subject{what: string(invariant)}] = holds
	}
	for _, f := range r.Findings {
		v.values[subject{what: string(f.Invariant)}] = broken
	}
	for object, summary := range r.Summaries() { //maporder:ok it fills a map
		for _, field := range truth.Fields(summary.Kind) {
			v.values[subject{object, string(field)}] = strings.TrimPrefix(fmt.Sprint(summary.Value(field)), "map")
		}
	}
	var created int64
	for _, e := range r.pods.Entries {
		s := subject{e.Object, string(e.Aspect)}
		v.lives[s] = append(v.lives[s], e)
		if e.What == podhistory.Created {
			created++
		}
	}
	v.steps = r.Steps * max(created/podsPerStep, 1)
	for _, e := range r.events {
		if isLandmark(e) {
			what := string(e.Kind)
			if !is(e, spec.APIScaledUp, spec.APIScaledDown) { // A ReplicaSet's name is made up.
				what += " " + e.Object
			}
			v.landmarks = append(v.landmarks, podhistory.Entry{What: what, At: e.At})
		}
	}
	return v
}
