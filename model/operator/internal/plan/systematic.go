package plan

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/search"
	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/scenarios/spec"
)

const (
	// downtime is how long a crashed operator stays down.
	downtime = time.Second
	// blindness is how long a cache lags, or an operator misses what happens.
	blindness = 5 * time.Second
	// A subject is deleted this long after it appears.
	age = 5 * time.Second
)

// systematic lists the trials of four families, taking from each in turn, so that a
// short budget reaches them all.
func (s *Survey) systematic() (trials []search.Trial) {
	families := [][][]spec.Step{s.crashes(), s.lostReplies(), s.lags(), s.missedDeletions()}
	for i := 0; slices.ContainsFunc(families, func(f [][]spec.Step) bool { return i < len(f) }); i++ {
		for _, family := range families {
			if i < len(family) {
				trials = append(trials, s.trial(s.scenario.Seed, family[i]...))
			}
		}
	}
	return trials
}

func disrupt(verb spec.Verb, target spec.Pattern, span time.Duration) spec.Disruption {
	return spec.Disruption{Kind: verb, Target: target, For: span}
}

func failure(w generate.Write, applied bool) spec.Step {
	return w.Before.Step(spec.Fail{Process: w.Process, Request: w.Verb, Resource: w.Resource, Count: 1, Applied: applied})
}

// crashes kill the writer after each write, and each operator during each action.
func (s *Survey) crashes() (plans [][]spec.Step) {
	for _, w := range s.Writes {
		plans = append(plans, []spec.Step{w.After.Step(disrupt(spec.VerbRestart, w.Process, downtime))})
	}
	for _, action := range s.Actions {
		for _, p := range s.Processes {
			plans = append(plans, []spec.Step{action.Step(disrupt(spec.VerbRestart, spec.Pattern(p.Name), blindness))})
		}
	}
	return plans
}

// lostReplies fail each write: first after it has taken effect, then before.
func (s *Survey) lostReplies() (plans [][]spec.Step) {
	for _, applied := range []bool{true, false} {
		for _, w := range s.Writes {
			plans = append(plans, []spec.Step{failure(w, applied)})
		}
	}
	return plans
}

// lags hold back a feed from each write to its kind, and from each action.
func (s *Survey) lags() (plans [][]spec.Step) {
	for _, w := range s.Writes {
		for _, feed := range s.feeds {
			if spec.Pattern("operator/*/" + w.Resource).Match(string(feed)) {
				plans = append(plans, []spec.Step{w.After.Step(disrupt(spec.VerbDelay, feed, blindness))})
			}
		}
	}
	for _, action := range s.Actions {
		for _, feed := range s.feeds {
			plans = append(plans, []spec.Step{action.Step(disrupt(spec.VerbDelay, feed, blindness))})
		}
	}
	return plans
}

// missedDeletions delete each subject, and make it again or not, while each feed is
// disconnected and while each operator is down.
func (s *Survey) missedDeletions() (plans [][]spec.Step) {
	var faults []spec.Disruption
	for _, feed := range s.feeds {
		faults = append(faults, disrupt(spec.VerbDisconnect, feed, blindness))
	}
	for _, p := range s.Processes {
		faults = append(faults, disrupt(spec.VerbRestart, spec.Pattern(p.Name), blindness))
	}
	for _, subject := range s.Subjects {
		for _, recreate := range []bool{true, false} {
			for _, fault := range faults {
				at := subject.Since + age
				plans = append(plans, append([]spec.Step{{At: at, Action: fault}}, replace(subject, at, recreate)...))
			}
		}
	}
	return plans
}

func replace(s generate.Subject, at time.Duration, recreate bool) []spec.Step {
	steps := []spec.Step{{At: at, Action: s.Deletion()}}
	if recreate {
		steps = append(steps, spec.Step{At: at + generate.Absence, Action: spec.Create{Object: s.Object}})
	}
	return steps
}
