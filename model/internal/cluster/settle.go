package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	// settleLook is how often a run that is past its duration is examined.
	settleLook = time.Second
	// measuresPerSettle is how often within settle its progress is measured.
	measuresPerSettle = 10
)

// patience is how long a run that is past its duration may go on.
type patience struct {
	settle time.Duration
	// progress is nil until the first measurement.
	progress *truth.Progress
	// limit is settle after the last advance, and due, the time to measure, is no later.
	limit, due time.Duration
	advanced   bool // at the last measurement
}

// settle runs on until there is nothing left to wait for, or it has stopped making progress.
func (c *cluster) settle(ctx context.Context) error {
	p := patience{settle: c.config.Settle.Max, limit: sim.Never}
	for !c.idle() || !c.judge.Converged() {
		now := c.kernel.Elapsed()
		next := now + settleLook
		if c.kubernetes == nil { // real components have timers that the kernel cannot see
			next = max(next, c.kernel.Due())
		}
		if p.settle != spec.Never && next >= p.due {
			c.measure(&p)
		}
		if now >= p.limit {
			return cmp.Or(ctx.Err(), p.exhausted())
		}
		next = min(next, p.limit)
		if next == sim.Never {
			break
		}
		err := c.runUntil(ctx, next)
		if errors.Is(err, ErrBudget) && p.progress != nil && (p.advanced || p.progress.Advanced()) {
			return fmt.Errorf("%w while it was still making progress (%s)", ErrBudget, c.spent())
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// measure gives a run that has advanced more time, and the steps to fill it.
func (c *cluster) measure(p *patience) {
	now := c.kernel.Elapsed()
	p.advanced = p.progress != nil && p.progress.Advanced()
	switch {
	case p.progress == nil:
		p.progress, p.limit = c.truth.Progress(), now+p.settle
	case p.advanced:
		p.limit = now + p.settle
		settles := float64(p.limit-c.scenario.Duration) / float64(p.settle)
		c.budget = cmp.Or(c.Budget, int64(settles*float64(defaultBudget(c.scenario))))
	}
	p.due = min(now+p.settle/measuresPerSettle, p.limit)
}

// exhausted is nil if the run is stuck or going round in circles, and so can be judged.
func (p *patience) exhausted() error {
	awaited := p.progress.Awaited()
	if awaited == "" {
		return nil
	}
	return fmt.Errorf("%w (%s) at %s, when %s; give it longer", ErrSettle,
		spec.FormatDuration(p.settle), spec.FormatDuration(p.limit.Round(time.Millisecond)), awaited)
}
