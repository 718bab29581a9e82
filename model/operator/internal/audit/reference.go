package audit

import (
	"maps"
	"slices"
	"time"
)

// Reference is how a scenario goes with no fault.
type Reference struct {
	// Horizon is zero unless the operators never come to rest, as when they act by the clock.
	// It is then a quiet moment, at which every run must end if it is to be compared.
	Horizon time.Duration

	// scenarioWrites is as in the History. Runs that differ in it cannot be compared.
	scenarioWrites []string
	end            state
	// beforeActions is the state that each of the scenario's actions met.
	beforeActions []state
	broods        map[broodName]size
	cycle         cycle
	// chance is how runs with no fault differ, and haste how the end differs if the
	// operators see all the actions at once.
	chance, haste leeway
}

// AsReference makes one of a run that is over, and has had a duration and the setting settle.
func (h *History) AsReference(duration, settle time.Duration) *Reference {
	r := &Reference{scenarioWrites: h.scenarioWrites, end: h.end(), broods: h.sizes(), chance: leeway{}, haste: leeway{}}
	for _, objects := range h.beforeActions {
		r.beforeActions = append(r.beforeActions, h.stateOf(objects))
	}
	if last, found := h.lastLull(duration, settle); found {
		r.Horizon, r.end, r.cycle = last.to-last.span()/4, h.stateOf(last.objects), h.cycle()
	}
	return r
}

// Learn allows whatever differs in another run with no fault, such as a random password.
// It reports whether that is news.
func (r *Reference) Learn(other *History) (changed bool) {
	if !r.comparable(other) {
		return false
	}
	sizes := other.sizes()
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		was := r.broods[name]
		r.broods[name] = was.atLeast(sizes[name])
		changed = changed || r.broods[name] != was
	}
	return r.chance.widen(r.end, other.end()) || changed
}

// LearnHaste is [Reference.Learn] for a run in which the operators started after the last
// action. What differs there is allowed only to a run that was [History.Overtaken].
func (r *Reference) LearnHaste(other *History) (changed bool) {
	return r.comparable(other) && r.haste.widen(r.end, other.end())
}

func (r *Reference) comparable(h *History) bool {
	return slices.Equal(r.scenarioWrites, h.scenarioWrites)
}

// differences is those of a run's end that nothing excuses.
func (r *Reference) differences(h *History, got state) []difference {
	diffs := r.chance.compare(r.end, got)
	if len(diffs) == 0 {
		return nil
	}
	h.overtaken = !slices.EqualFunc(r.beforeActions, h.beforeActions, func(want state, met moment) bool {
		return len(r.chance.compare(want, h.stateOf(met))) == 0
	})
	if h.overtaken {
		diffs = slices.DeleteFunc(diffs, r.haste.allows)
	}
	return diffs
}

// Compared reports whether the run was set beside a reference, at its end or on rejoining it.
func (h *History) Compared() bool { return h.compared || h.rejoined }

// Overtaken reports whether a run that ended unlike its reference was already behind that
// when one of the scenario's actions came. It has then seen another story.
func (h *History) Overtaken() bool { return h.overtaken }
