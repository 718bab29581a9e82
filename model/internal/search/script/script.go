// Package script is the chooser of systematic search. It takes the earliest time
// in every range and the first option of every choice, except where its script
// says otherwise.
package script

import "time"

// Decision is one point at which a run could have gone another way.
type Decision struct {
	Taken, Options int
	// Delay is set if any option but the first delays a step for the first time.
	Delay bool
}

// Chooser implements sim.Orderer.
type Chooser struct {
	// Choices is pairs of a decision's number and the option to take there, in
	// rising order of number.
	Choices []int
	// OnVisit, unless nil, is asked whether to go on from each state that is
	// reached after the last scripted decision.
	OnVisit func(state uint64) bool
	// Made lists the decisions so far.
	Made []Decision
}

func (c *Chooser) decide(options int, delay bool) int {
	taken := 0
	if len(c.Choices) >= 2 && c.Choices[0] <= len(c.Made) {
		taken, c.Choices = min(max(c.Choices[1], 0), options-1), c.Choices[2:]
	}
	c.Made = append(c.Made, Decision{Taken: taken, Options: options, Delay: delay})
	return taken
}

// Pick implements sim.Chooser.
func (c *Chooser) Pick(_ uint64, n int) int { return c.decide(n, false) }

// Between implements sim.Chooser.
func (c *Chooser) Between(_ uint64, lo, _ time.Duration) time.Duration { return lo }

// Postpone implements sim.Orderer.
func (c *Chooser) Postpone(again bool) bool { return c.decide(2, !again) == 1 }

// Visit implements sim.Orderer.
func (c *Chooser) Visit(state uint64) bool {
	return c.OnVisit == nil || len(c.Choices) >= 2 || c.OnVisit(state)
}
