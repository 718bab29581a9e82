package prove

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/search/script"
	"example.com/simrun/scenarios/spec"
)

const (
	// refitCost is about what DefaultOrderings of a small rollout cost. It keeps the
	// search for a saved ordering to minutes, however large the scenario.
	refitCost = 200_000_000
	// spareCost is spent on orderings with more delays than the saved one had.
	spareCost = refitCost / 100
)

// Fit is what has become of a scenario's choices.
type Fit struct {
	// Choices is the ordering to report: the scenario's own, unless another was found.
	Choices []int
	// Warning is empty only if the choices still fit.
	Warning string
	// Incomplete, unless empty, says why that ordering's run is no verdict.
	Incomplete string
}

// Refit replays a scenario's choices, and searches for the ordering again if it has
// been lost. Choices only number the decisions of a run, so any change to a model, a
// setting or the scenario can turn them into some other ordering, and a harmless one.
// A replay therefore counts only if it shows what choices are saved to show: all that
// the variant violates or, if that is nothing, some violation.
func (s Subject) Refit(ctx context.Context) Fit {
	fit := Fit{Choices: s.Scenario.Choices}
	chooser := &script.Chooser{Choices: fit.Choices}
	replay := s.play(ctx, s.Variant.Settings(), chooser)
	misfit := chooser.Misfit()
	stands := s.shows(replay) || s.surprises(replay)
	switch {
	case replay.Err != nil, stands && misfit == "":
		return fit
	case stands:
		fit.Warning = fmt.Sprintf("the file's choices no longer fit: %s. The nearest ordering still violates; %s", misfit, advise(chooser.Taken()))
		return fit
	case misfit == "" && len(s.Variant.Violates) == 0:
		misfit = "their ordering breaks nothing"
	case misfit == "":
		misfit = "their ordering does not break all that `violates` lists"
	}

	r, delays := s.searchAgain(ctx)
	fit.Warning = "the file's choices no longer fit: " + misfit + ". "
	switch {
	case r.Choices != nil:
		fit.Choices = r.Choices
		fit.Warning += fmt.Sprintf("A new search found the violation in ordering %d; %s", r.Orderings, advise(r.Choices))
	case r.Complete:
		fit.Warning += fmt.Sprintf("A new search tried every ordering with up to %d delay(s), in %d run(s), and none shows the violation", delays, r.Orderings)
	default:
		fit.Warning += fmt.Sprintf("`simrun prove --delays %d --max-orderings N` can search for longer", delays)
		fit.Incomplete = fmt.Sprintf("a new search for the file's ordering stopped after %d run(s), before it had tried all with up to %d delay(s)", r.Orderings, delays)
	}
	return fit
}

func (s Subject) shows(o *cluster.Outcome) bool {
	return Violates(o) && !slices.ContainsFunc(s.Variant.Violates, func(i spec.Invariant) bool { return !o.Breaks(i) })
}

// surprises reports whether a run broke what the variant is not meant to break. No
// other ordering may hide that.
func (s Subject) surprises(o *cluster.Outcome) bool {
	for _, f := range o.Findings {
		if !slices.Contains(s.Variant.Violates, f.Invariant) {
			return true
		}
	}
	return false
}

// searchAgain allows the delays of the saved ordering. The same flaw may take more of
// them now, so it goes on to DefaultDelays where that is cheap.
func (s Subject) searchAgain(ctx context.Context) (r Result, delays int) {
	delays = s.savedDelays(ctx)
	r = s.Search(ctx, Bounds{Delays: delays, Orderings: DefaultOrderings, Cost: refitCost}, s.shows)
	for r.Complete && delays < DefaultDelays {
		deeper := s.Search(ctx, Bounds{Delays: delays + 1, Cost: spareCost}, s.shows)
		if !deeper.Complete && deeper.Choices == nil {
			break
		}
		r, delays = deeper, delays+1
	}
	return r, delays
}

// savedDelays is the most delays that the saved ordering can have had. It is exact if
// the choices still fit and violate under the file's own settings, as when a fix is
// being tried with --era or --set.
func (s Subject) savedDelays(ctx context.Context) int {
	saved := s
	saved.Variant = s.Scenario.Base
	chooser := &script.Chooser{Choices: s.Scenario.Choices}
	replay := saved.play(ctx, saved.Variant.Settings(), chooser)
	if replay.Err == nil && chooser.Misfit() == "" && saved.shows(replay) {
		return chooser.Delays()
	}
	return script.MostDelays(s.Scenario.Choices)
}

func advise(choices []int) string {
	return "to keep it, write `choices: " + strings.ReplaceAll(fmt.Sprint(choices), " ", ", ") + "`"
}
