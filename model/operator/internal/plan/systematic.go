package plan

import (
	"slices"
	"time"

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

func disrupt(verb spec.Verb, target spec.Pattern, span time.Duration) spec.Disruption {
	return spec.Disruption{Kind: verb, Target: target, For: span}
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

// failures fail each write, after it has taken effect or before.
func (s *Survey) failures(applied bool) (plans [][]spec.Step) {
	for _, w := range s.Writes {
		plans = append(plans, []spec.Step{w.Before.Step(spec.Fail{Process: w.Process, Request: w.Verb, Resource: w.Resource, Count: 1, Applied: applied})})
	}
	return plans
}

// feedsOf lists the feeds that tell of a write.
func (s *Survey) feedsOf(w generate.Write) []spec.Pattern {
	return slices.DeleteFunc(slices.Clone(s.feeds), func(feed spec.Pattern) bool { return !spec.Pattern("operator/*/" + w.Resource).Match(string(feed)) })
}

// lags hold back a feed from each write to its kind, and from each action.
func (s *Survey) lags() (plans [][]spec.Step) {
	for _, w := range s.Writes {
		for _, feed := range s.feedsOf(w) {
			plans = append(plans, []spec.Step{w.After.Step(disrupt(spec.VerbDelay, feed, blindness))})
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
