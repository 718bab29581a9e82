// Package parallel spreads independent runs over the processors.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls fn with 0, 1, 2 and so on up to n-1, on up to jobs goroutines (zero
// means one for each processor). It stops handing out numbers when fn returns
// false or panics, or ctx ends, and returns how many it handed out. With one job,
// fn runs on the caller's goroutine.
func Each(ctx context.Context, jobs, n int, fn func(int) bool) (int, error) {
	if jobs <= 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	var next atomic.Int64
	var stopped atomic.Bool
	work := func() error {
		defer stopped.Store(true)
		return Safely(func() {
			for !stopped.Load() && ctx.Err() == nil {
				if i := int(next.Add(1)) - 1; i >= n || !fn(i) {
					return
				}
			}
		})
	}
	var group errgroup.Group
	for range min(jobs, n) - 1 {
		group.Go(work)
	}
	err := work()
	if others := group.Wait(); err == nil {
		err = others
	}
	if err == nil {
		err = ctx.Err()
	}
	return min(int(next.Load()), n), err
}

// Safely turns a panic of fn into an error.
func Safely(fn func()) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("internal error: %v\n%s", r, debug.Stack())
		}
	}()
	fn()
	return nil
}
