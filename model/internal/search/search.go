// Package search is the loop that looks for violations: it plays trials on an engine,
// and groups the runs that fail by their reason. Its subpackages make trials up
// (generate), choose among them (guide), reduce a failing one (shrink), enumerate
// orderings (prove) and save a test's failure (failure).
package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/parallel"
	"example.com/simrun/model/internal/search/shrink"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// block is how many runs are made between calls of Loop.Found.
const block = 4096

// Loop is a search. Only Engine, Variant and Trials must be set.
type Loop struct {
	Engine cluster.Engine
	// Variant gives the settings and checks of every run.
	Variant spec.Variant
	Trials  Trials
	// Accepted is the invariants whose breach is no failure.
	Accepted []spec.Invariant
	// Jobs is how many runs go on at once. Zero means one for each processor. With one,
	// they are made in order, on the caller's goroutine.
	Jobs int

	// The loop plays the trials First, First+Stride and so on, below End. A Stride of
	// zero means one, and an End of zero means that there is none.
	First, Stride, End int

	// The loop makes one of these calls at a time.

	// Ran is told of the tally after each run.
	Ran func(*Tally)
	// Until is asked before the first run, and after each. Once it says true, no more
	// runs begin.
	Until func(*Tally) bool
	// Found is given the failures that each block of runs met for the first time, even
	// if ctx has ended. Their First is final by then.
	Found func(t *Tally, fresh []*Failure) error
}

// Run searches until Until says so, the trials or ctx end, or something panics. With an
// error it still returns what it has.
func (l Loop) Run(ctx context.Context) (*Tally, error) {
	r := &runner{Loop: l, settings: l.Variant.Settings(), tally: &Tally{Reached: map[spec.Event]int{}}}
	stride, end := max(l.Stride, 1), cmp.Or(l.End, math.MaxInt/2)
	for first := l.First; first < end && !r.over(); first += block * stride {
		known := len(r.tally.Failures)
		numbers := make([]int, min(block, (end-first-1)/stride+1))
		for i := range numbers {
			numbers[i] = first + i*stride
		}
		err := r.playAll(ctx, numbers)
		if l.Found != nil {
			err = cmp.Or(err, l.Found(r.tally, r.tally.Failures[known:]))
		}
		if err != nil {
			return r.tally, err
		}
	}
	return r.tally, nil
}

type runner struct {
	Loop
	settings spec.Settings

	// mu guards the rest while a block is being played.
	mu      sync.Mutex
	tally   *Tally
	stopped bool
}

func (r *runner) over() bool {
	r.stopped = r.stopped || (r.Until != nil && r.Until(r.tally))
	return r.stopped
}

// playAll plays trials as far ahead as they are planned at a time.
func (r *runner) playAll(ctx context.Context, numbers []int) (err error) {
	for err == nil && len(numbers) > 0 && !r.stopped {
		ready := len(numbers)
		if r.Trials.Plan != nil {
			ready, err = r.Trials.Plan(ctx, numbers)
		}
		if err == nil {
			_, err = parallel.Each(ctx, r.Jobs, ready, func(i int) bool { return r.play(ctx, numbers[i]) })
			numbers = numbers[ready:]
		}
	}
	return err
}

var (
	events     = spec.Events()
	eventIndex = func() map[sim.Kind]int {
		index := map[sim.Kind]int{}
		for i, e := range events {
			index[sim.Kind(e)] = i
		}
		return index
	}()
)

// play makes one run, and reports whether more are wanted.
func (r *runner) play(ctx context.Context, number int) bool {
	run := Run{Trial: r.Trials.At(number), Number: number}
	reached := make([]bool, len(events))
	attempt := shrink.Try(ctx, r.Engine, run.Scenario, cluster.Options{
		Settings: r.settings, Checks: r.Variant.Checks, Chooser: sim.Seed(run.Seed),
		Observe: func(e sim.Event) {
			if i, known := eventIndex[e.Kind]; known {
				reached[i] = true
			}
			if run.Listener != nil {
				run.Listener.Observe(e)
			}
		},
	})
	if attempt.Err != nil && ctx.Err() != nil {
		return false
	}
	if run.Listener != nil {
		run.Listener.Done(attempt.Outcome)
	}
	attempt.Reasons = slices.DeleteFunc(attempt.Reasons, func(reason shrink.Reason) bool { return slices.Contains(r.Accepted, reason.Invariant) })
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tally.add(run, attempt, reached)
	if r.Ran != nil {
		r.Ran(r.tally)
	}
	return !r.over()
}
