package plan

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/search"
	"example.com/simrun/scenarios/spec"
)

const (
	// downtime is how long a crashed operator stays down.
	downtime = time.Second
	// blindness is how long a cache lags, or an operator misses what happens.
	blindness = 5 * time.Second
	// A subject is deleted this long after it appears, and made again after gap.
	age, gap = 5 * time.Second, 2 * time.Second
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

func (w write) failure(applied bool) spec.Step {
	return w.before.step(spec.Fail{Process: w.process, Request: w.verb, Resource: w.resource, Count: 1, Applied: applied})
}

// crashes kill the writer after each write, and each operator during each action.
func (s *Survey) crashes() (plans [][]spec.Step) {
	for _, w := range s.writes {
		plans = append(plans, []spec.Step{w.after.step(disrupt(spec.VerbRestart, w.process, downtime))})
	}
	for _, action := range s.actions {
		for _, p := range s.processes {
			plans = append(plans, []spec.Step{action.step(disrupt(spec.VerbRestart, p, blindness))})
		}
	}
	return plans
}

// lostReplies fail each write: first after it has taken effect, then before.
func (s *Survey) lostReplies() (plans [][]spec.Step) {
	for _, applied := range []bool{true, false} {
		for _, w := range s.writes {
			plans = append(plans, []spec.Step{w.failure(applied)})
		}
	}
	return plans
}

// lags hold back a feed from each write to its kind, and from each action.
func (s *Survey) lags() (plans [][]spec.Step) {
	for _, w := range s.writes {
		for _, feed := range s.feeds {
			if spec.Pattern("operator/*/" + w.resource).Match(string(feed)) {
				plans = append(plans, []spec.Step{w.after.step(disrupt(spec.VerbDelay, feed, blindness))})
			}
		}
	}
	for _, action := range s.actions {
		for _, feed := range s.feeds {
			plans = append(plans, []spec.Step{action.step(disrupt(spec.VerbDelay, feed, blindness))})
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
	for _, p := range s.processes {
		faults = append(faults, disrupt(spec.VerbRestart, p, blindness))
	}
	for _, subject := range s.subjects {
		for _, recreate := range []bool{true, false} {
			for _, fault := range faults {
				at := subject.since + age
				plans = append(plans, append([]spec.Step{{At: at, Action: fault}}, subject.replace(at, recreate)...))
			}
		}
	}
	return plans
}

func (s subject) replace(at time.Duration, recreate bool) []spec.Step {
	steps := []spec.Step{{At: at, Action: spec.Delete{Target: spec.Selection{Ref: s.object.Ref()}, Cascade: spec.Background}}}
	if recreate {
		steps = append(steps, spec.Step{At: at + gap, Action: spec.Create{Object: s.object}})
	}
	return steps
}
