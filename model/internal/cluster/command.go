package cluster

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/fault"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	// pollPeriod is how often kubectl looks whether an object has gone.
	pollPeriod = time.Second
	// lull is how long commands must stand still before the cluster is examined for the reason.
	lull = time.Minute
)

// command is an action that takes time, as a run of kubectl that waits does.
type command interface {
	// poll does what it can now. An error ends the command.
	poll(*cluster) (done bool, err error)
	// awaited says what it is waiting for.
	awaited() string
	// limit is when it gives up, or sim.Never.
	limit() time.Duration
}

// commands follows those of a run.
type commands struct {
	underWay []*runningCommand
	// movedAt is when one last got nearer to its end, which each can do only so often.
	movedAt time.Duration
	// awaitedUntil is when the last of the steps that follow a drain's end is over.
	awaitedUntil time.Duration
}

type runningCommand struct {
	command
	step *step
}

// begin polls a step's command now, and then until it is done.
func (c *cluster) begin(s *step, what command) {
	running := &runningCommand{what, s}
	c.underWay = append(c.underWay, running)
	c.moved()
	c.poll(running)
}

func (c *cluster) poll(running *runningCommand) {
	c.kernel.Because(running.step.event)
	done, err := running.poll(c)
	if !done {
		c.director.At(c.kernel.Elapsed()+pollPeriod, func() { c.poll(running) })
		return
	}
	running.step.failure = cmp.Or(running.step.failure, err)
	c.underWay = slices.DeleteFunc(c.underWay, func(other *runningCommand) bool { return other == running })
}

func (c *cluster) moved() { c.movedAt = c.kernel.Elapsed() }

// gone reports whether an object has left the store, though another may have its name.
func (c *cluster) gone(object *api.Meta) bool {
	return c.store.Owner(api.Owner{Key: object.Key, UID: object.UID}) == nil
}

// followsDrain reports whether a step may fire past the scenario's duration, as the drain
// that triggers it may run that long.
func (s *step) followsDrain() bool {
	return s.When != nil && (s.When.Event == spec.DrainFinished || s.When.Event == spec.NodeDrained) && !fault.In(*s.Step)
}

// awaitCheck has the run last until a check is over, or notes that it is cut short.
func (c *cluster) awaitCheck(s *step, until time.Duration) {
	if s.followsDrain() {
		c.awaitedUntil = max(c.awaitedUntil, until)
	} else {
		s.cut = until > c.scenario.Duration
	}
}

// finish takes a run from its duration to its end. It waits for commands while they get on:
// one is stuck if the cluster has settled, and a further try changes nothing.
func (c *cluster) finish(ctx context.Context) error {
	if c.End > 0 {
		return c.runUntil(ctx, c.End)
	}
	for {
		err := c.runWhileMoving(ctx)
		if err == nil {
			err = c.settle(ctx)
		}
		settled := c.kernel.Elapsed()
		if err != nil || (len(c.underWay) == 0 && settled >= c.awaitedUntil) {
			return err
		}
		err = c.runUntil(ctx, settled+evictionRetry+pollPeriod)
		if err != nil {
			return err
		}
		if c.movedAt >= settled || c.awaitedUntil > settled {
			continue
		}
		limit := sim.Never
		for _, running := range c.underWay {
			limit = min(limit, running.limit())
		}
		if limit == sim.Never {
			return c.settle(ctx)
		}
		c.awaitedUntil = limit + pollPeriod
	}
}

// runWhileMoving gives each stretch of time the steps that a whole run has.
func (c *cluster) runWhileMoving(ctx context.Context) error {
	for allowance, movedAt := int64(0), -sim.Never; ; {
		now := c.kernel.Elapsed()
		if now >= c.awaitedUntil && (len(c.underWay) == 0 || now >= c.movedAt+lull) {
			return nil
		}
		if allowance == 0 {
			allowance = defaultBudget(c.scenario)
		}
		if movedAt != c.movedAt {
			movedAt, c.budget = c.movedAt, cmp.Or(c.Budget, max(c.budget, c.kernel.Steps()+allowance))
		}
		err := c.runUntil(ctx, now+pollPeriod)
		if err != nil {
			return err
		}
	}
}

// unfinished says what a step's command was still waiting for at the end, or "".
func (c *cluster) unfinished(s *step) string {
	i := slices.IndexFunc(c.underWay, func(running *runningCommand) bool { return running.step == s })
	if i < 0 {
		return ""
	}
	return c.underWay[i].awaited()
}
