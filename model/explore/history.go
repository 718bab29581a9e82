package explore

import (
	"context"
	"maps"
	"slices"

	"example.com/simrun/model"
	"example.com/simrun/scenarios/spec"
)

// HistoryOptions adjusts [History].
type HistoryOptions struct {
	// Jobs and Budget are those of [model.Options].
	Jobs   int
	Budget int64
	// Progress, unless nil, is told how many of [spec.Eras] are done.
	Progress func(eras int)
}

// HistoryResult is a scenario's verdict through upstream's history.
type HistoryResult struct {
	// Eras follows [spec.Eras].
	Eras  []EraVerdict `json:"eras"`
	Flips []Flip       `json:"flips"`
	// Later has those of [spec.Releases] that come after modern.
	Later []EraVerdict `json:"later"`
	// LaterFlips has a flip for each of Later whose verdict is not that of the release before it.
	LaterFlips []Flip `json:"laterFlips"`
}

// EraVerdict is what a scenario's runs broke in one era.
type EraVerdict struct {
	Era  spec.Era `json:"era"`
	Runs int      `json:"runs"`
	// Violated counts the runs that broke each invariant.
	Violated map[spec.Invariant]int `json:"violated"`
	// Incomplete, unless empty, says why there is no verdict.
	Incomplete string `json:"incomplete,omitempty"`
}

// Flip is an upstream change after which other invariants break than before it.
type Flip struct {
	// Change and Date are those of a row of [spec.History] or [spec.ReleaseHistory], and Sets
	// its settings as KEY=VALUE.
	Change string   `json:"change"`
	Date   string   `json:"date"`
	Sets   []string `json:"sets"`
	// Era is the first with the change.
	Era    spec.Era         `json:"era"`
	Breaks []spec.Invariant `json:"breaks"`
	Mends  []spec.Invariant `json:"mends"`
}

// History runs s in every era, with the overrides and checks of v. With an error,
// it returns the eras that it had finished.
func History(ctx context.Context, s *spec.Scenario, v spec.Variant, o HistoryOptions) (*HistoryResult, error) {
	h := &HistoryResult{Eras: []EraVerdict{}, Flips: []Flip{}, Later: []EraVerdict{}, LaterFlips: []Flip{}}
	r := historian{scenario: *s, variant: v, options: model.Options{Jobs: o.Jobs, Budget: o.Budget}, known: map[spec.Settings]EraVerdict{}}
	for _, era := range spec.Eras() {
		verdict, err := r.verdict(ctx, era, nil)
		if err != nil {
			return h, err
		}
		h.add(verdict)
		if o.Progress != nil {
			o.Progress(len(h.Eras))
		}
	}
	before, releases := h.Eras[len(h.Eras)-1], spec.Releases()
	for _, era := range releases[slices.Index(releases, spec.Modern.Release())+1:] {
		after, err := r.verdict(ctx, era, nil)
		if err != nil {
			return h, err
		}
		h.Later = append(h.Later, after)
		if flip, flips := flipBetween(before, after); flips {
			change, err := r.culprit(ctx, before.Era, after)
			if err != nil {
				return h, err
			}
			h.LaterFlips = append(h.LaterFlips, flip.at(change))
		}
		before = after
	}
	return h, nil
}

// historian runs one variant of a scenario at many points in history.
type historian struct {
	scenario spec.Scenario
	variant  spec.Variant
	options  model.Options
	// known spares runs: most eras have two names, and an override can make others equal.
	known map[spec.Settings]EraVerdict
}

// verdict is that of an era with some later changes made.
func (r *historian) verdict(ctx context.Context, era spec.Era, changes []spec.Override) (EraVerdict, error) {
	v := r.variant
	v.Era, v.Overrides = era, slices.Concat(changes, v.Overrides)
	verdict, ok := r.known[v.Settings()]
	if !ok {
		r.scenario.Variants = []spec.Variant{v}
		result, err := model.Run(ctx, &r.scenario, r.options)
		if err != nil {
			return verdict, err
		}
		then := result.Variants[0]
		verdict = EraVerdict{Runs: then.Runs, Violated: then.Violated, Incomplete: then.Incomplete}
		r.known[v.Settings()] = verdict
	}
	verdict.Era = era
	return verdict, nil
}

// culprit makes a release's changes one by one, and returns the first that brings its verdict.
func (r *historian) culprit(ctx context.Context, before spec.Era, release EraVerdict) (change spec.UpstreamChange, err error) {
	var made []spec.Override
	for _, change = range slices.DeleteFunc(spec.ReleaseHistory(), func(c spec.UpstreamChange) bool { return c.Date != string(release.Era) }) {
		made = append(made, change.Sets...)
		verdict, err := r.verdict(ctx, before, made)
		if _, differs := flipBetween(verdict, release); err != nil || (!differs && verdict.Incomplete == "") {
			return change, err
		}
	}
	return change, nil
}

func (h *HistoryResult) add(after EraVerdict) {
	h.Eras = append(h.Eras, after)
	if len(h.Eras) == 1 {
		return
	}
	flip, flips := flipBetween(h.Eras[len(h.Eras)-2], after)
	if !flips {
		return
	}
	for _, change := range spec.History() {
		if after.Era == spec.Era("after-"+change.ID) || after.Era == spec.Era(change.ID) {
			flip = flip.at(change)
		}
	}
	h.Flips = append(h.Flips, flip)
}

// flipBetween reports whether both eras have a verdict, and those differ.
func flipBetween(before, after EraVerdict) (Flip, bool) {
	flip := Flip{Era: after.Era, Breaks: after.beyond(before), Mends: before.beyond(after)}
	return flip, len(flip.Breaks)+len(flip.Mends) > 0 && before.Incomplete+after.Incomplete == ""
}

func (f Flip) at(change spec.UpstreamChange) Flip {
	f.Change, f.Date = change.ID, change.Date
	for _, o := range change.Sets {
		f.Sets = append(f.Sets, o.String())
	}
	return f
}

// beyond lists what broke in e but not in other.
func (e EraVerdict) beyond(other EraVerdict) []spec.Invariant {
	only := []spec.Invariant{}
	for _, invariant := range slices.Sorted(maps.Keys(e.Violated)) {
		if other.Violated[invariant] == 0 {
			only = append(only, invariant)
		}
	}
	return only
}
