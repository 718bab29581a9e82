// Package script is the chooser of systematic search. It takes the earliest time
// in every range and the first option of every choice, except where its script
// says otherwise.
package script

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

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

	// misfit describes the first choice that could not be taken as it was written.
	misfit string
}

func (c *Chooser) decide(options int, delay bool) int {
	taken := 0
	if len(c.Choices) >= 2 && c.Choices[0] <= len(c.Made) {
		number, option := c.Choices[0], c.Choices[1]
		taken, c.Choices = min(max(option, 0), options-1), c.Choices[2:]
		if number != len(c.Made) {
			c.misfit = cmp.Or(c.misfit, fmt.Sprintf("decision %d is out of order", number))
		} else if taken != option {
			c.misfit = cmp.Or(c.misfit, fmt.Sprintf("decision %d has no option %d", number, option))
		}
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

// Misfit says, once the run is over, how it failed to follow Choices. It is empty if
// the run followed them.
func (c *Chooser) Misfit() string {
	if c.misfit != "" {
		return c.misfit
	}
	for pair := range slices.Chunk(c.Choices, 2) {
		switch {
		case len(pair) == 1:
			return fmt.Sprintf("no option is given for decision %d", pair[0])
		case pair[1] != 0: // the first option asks for nothing
			return fmt.Sprintf("decision %d is never reached", pair[0])
		}
	}
	return ""
}

// Taken is the Choices that repeat the run so far. It is never empty, since a scenario
// with no choices runs on seeds.
func (c *Chooser) Taken() (choices []int) {
	for i, d := range c.Made {
		if d.Taken != 0 {
			choices = append(choices, i, d.Taken)
		}
	}
	if choices == nil {
		return []int{0, 0}
	}
	return choices
}

// Delays counts the steps that the run has put off.
func (c *Chooser) Delays() (n int) {
	for _, d := range c.Made {
		if d.Delay && d.Taken != 0 {
			n++
		}
	}
	return n
}

// MostDelays is the most steps that any run which follows the choices can put off.
// Only a decision between two options can be a delay.
func MostDelays(choices []int) (n int) {
	for pair := range slices.Chunk(choices, 2) {
		if len(pair) == 2 && pair[1] == 1 {
			n++
		}
	}
	return n
}
