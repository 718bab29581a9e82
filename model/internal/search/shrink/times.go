package shrink

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/invariant"

	"example.com/simrun/model/internal/fault"
	"example.com/simrun/scenarios/spec"
)

// lead is the time at which a shrunk scenario begins, and how long it goes on after.
const lead = 10 * time.Second

// ladder is the round lengths of time, shortest first.
var ladder = []time.Duration{
	time.Second, 2 * time.Second, 5 * time.Second, 10 * time.Second, 20 * time.Second, 30 * time.Second, time.Minute, 2 * time.Minute, 5 * time.Minute,
}

func roundTimes(s *shrinker) {
	if s.unguarded() {
		return
	}
	if s.Reason.Invariant != spec.Expectation {
		closeGaps(s)
	}
	for i := range s.best.Steps {
		if s.asks(s.best.Steps[i]) {
			continue
		}
		inTurn(s, rounded(s.best.Steps[i].At), func(c *spec.Scenario, at time.Duration) { c.Steps[i].At = at })
		for _, lag := range ladder {
			if f, ok := fault.Of(s.best.Steps[i].Action).(fault.Lagging); ok {
				s.attempt(func(c *spec.Scenario) { c.Steps[i].Action = f.WithLagUpTo(lag) })
			}
		}
		if f, ok := fault.Of(s.best.Steps[i].Action).(fault.Lasting); ok {
			inTurn(s, below(f.Span(), ladder...), func(c *spec.Scenario, span time.Duration) { c.Steps[i].Action = f.WithSpan(span) })
		}
	}
	var end time.Duration
	for _, step := range s.best.Steps {
		end = max(end, fault.End(step))
	}
	durations := below(s.best.Duration, (end + 2*lead - 1).Truncate(lead), end.Truncate(time.Minute)+2*time.Minute)
	inTurn(s, durations, func(c *spec.Scenario, duration time.Duration) { c.Duration = duration })
}

// cutAftermath drops all that comes well after a run's failure, so that the runs to come are short.
func cutAftermath(s *shrinker, failed Attempt) {
	i := slices.IndexFunc(failed.Findings, func(f invariant.Finding) bool { return f.Invariant == s.Reason.Invariant })
	end := failed.Findings[i].At.Truncate(lead) + 2*lead
	if end < s.best.Duration {
		s.attempt(func(c *spec.Scenario) {
			c.Duration, c.Steps = end, slices.DeleteFunc(c.Steps, func(step spec.Step) bool { return step.At > end })
			for i, step := range c.Steps {
				if f, ok := fault.Of(step.Action).(fault.Lasting); ok && step.When == nil {
					c.Steps[i].Action = f.WithSpan(min(f.Span(), end-step.At))
				}
			}
		})
	}
}

// inTurn attempts a change with each of the values, until one is kept.
func inTurn(s *shrinker, values []time.Duration, change func(*spec.Scenario, time.Duration)) {
	for _, value := range values {
		kept := s.attempt(func(c *spec.Scenario) { change(c, value) })
		if kept {
			return
		}
	}
}

// below is the values up to the first that reaches limit.
func below(limit time.Duration, values ...time.Duration) []time.Duration {
	if i := slices.IndexFunc(values, func(d time.Duration) bool { return d >= limit }); i >= 0 {
		return values[:i]
	}
	return values
}

// rounded lists the times near at that are rounder than it, the roundest first.
func rounded(at time.Duration) (times []time.Duration) {
	for _, unit := range [...]time.Duration{10 * time.Second, time.Second, 100 * time.Millisecond} {
		if at%unit == 0 {
			break
		}
		times = append(times, at.Truncate(unit))
		if unit < lead {
			times = append(times, at.Truncate(unit)+unit)
		}
	}
	return times
}

// closeGaps moves each step, with all that follow it, nearer to the one before.
func closeGaps(s *shrinker) {
	for i := range s.best.Steps {
		at, previous := s.best.Steps[i].At, time.Duration(0)
		for _, other := range s.best.Steps {
			if other.At < at {
				previous = max(previous, other.At)
			}
		}
		gaps := ladder
		if previous == 0 {
			gaps = []time.Duration{lead}
		}
		inTurn(s, below(at-previous, gaps...), func(c *spec.Scenario, gap time.Duration) {
			for j := range c.Steps {
				if c.Steps[j].At >= at {
					c.Steps[j].At -= at - previous - gap
				}
			}
		})
	}
}
