package shrink

import (
	"time"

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
	closeGaps(s)
	for i := range s.best.Steps {
		for _, unit := range [...]time.Duration{10 * time.Second, time.Second, 100 * time.Millisecond} {
			at := s.best.Steps[i].At
			if at%unit == 0 || s.attempt(func(c *spec.Scenario) { c.Steps[i].At = at.Truncate(unit) }) ||
				(unit < lead && s.attempt(func(c *spec.Scenario) { c.Steps[i].At = at.Truncate(unit) + unit })) {
				break
			}
		}
		for _, lag := range ladder {
			if f, ok := fault.Of(s.best.Steps[i].Action).(fault.Lagging); ok {
				s.attempt(func(c *spec.Scenario) { c.Steps[i].Action = f.WithLagUpTo(lag) })
			}
		}
		for _, span := range ladder {
			f, ok := fault.Of(s.best.Steps[i].Action).(fault.Lasting)
			if !ok || span >= f.Span() || s.attempt(func(c *spec.Scenario) { c.Steps[i].Action = f.WithSpan(span) }) {
				break
			}
		}
	}
	var end time.Duration
	for _, step := range s.best.Steps {
		end = max(end, fault.End(step))
	}
	for _, duration := range [...]time.Duration{(end + 2*lead - 1).Truncate(lead), end.Truncate(time.Minute) + 2*time.Minute} {
		if duration >= s.best.Duration || s.attempt(func(c *spec.Scenario) { c.Duration = duration }) {
			break
		}
	}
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
		for _, gap := range gaps {
			shift := at - previous - gap
			if shift <= 0 || s.attempt(func(c *spec.Scenario) {
				for j := range c.Steps {
					if c.Steps[j].At >= at {
						c.Steps[j].At -= shift
					}
				}
			}) {
				break
			}
		}
	}
}
