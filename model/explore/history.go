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
	// Change and Date are those of a row of [spec.History], and Sets its settings as KEY=VALUE.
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
	h := &HistoryResult{Eras: []EraVerdict{}, Flips: []Flip{}, Later: []EraVerdict{}}
	// Most eras have two names, and an override can make others equal.
	known := map[spec.Settings]model.VariantResult{}
	releases := spec.Releases()
	later := releases[slices.Index(releases, spec.Modern.Release())+1:]
	for _, era := range slices.Concat(spec.Eras(), later) {
		v.Era = era
		r, ok := known[v.Settings()]
		if !ok {
			then := *s
			then.Variants = []spec.Variant{v}
			result, err := model.Run(ctx, &then, model.Options{Jobs: o.Jobs, Budget: o.Budget})
			if err != nil {
				return h, err
			}
			r = result.Variants[0]
			r.Trace = nil
			known[v.Settings()] = r
		}
		verdict := EraVerdict{Era: era, Runs: r.Runs, Violated: r.Violated, Incomplete: r.Incomplete}
		if slices.Contains(later, era) {
			h.Later = append(h.Later, verdict)
			continue
		}
		h.add(verdict)
		if o.Progress != nil {
			o.Progress(len(h.Eras))
		}
	}
	return h, nil
}

func (h *HistoryResult) add(after EraVerdict) {
	h.Eras = append(h.Eras, after)
	if len(h.Eras) == 1 {
		return
	}
	before := h.Eras[len(h.Eras)-2]
	flip := Flip{Era: after.Era, Breaks: after.beyond(before), Mends: before.beyond(after)}
	if len(flip.Breaks)+len(flip.Mends) == 0 || before.Incomplete+after.Incomplete != "" {
		return
	}
	for _, change := range spec.History() {
		if after.Era == spec.Era("after-"+change.ID) || after.Era == spec.Era(change.ID) {
			flip.Change, flip.Date = change.ID, change.Date
			for _, o := range change.Sets {
				flip.Sets = append(flip.Sets, o.String())
			}
		}
	}
	h.Flips = append(h.Flips, flip)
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
