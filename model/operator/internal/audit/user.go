package audit

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/scenarios/spec"
)

// Check is one of a user's own.
type Check struct {
	Invariant spec.Invariant
	// Always is set for one that must hold after every write, not only at the end.
	Always bool
	Func   func(context.Context, client.Reader) error
}

// userCheck runs a Check, which fails once at most.
type userCheck struct {
	reporter
	check    Check
	operator string
	truth    client.Reader
	// due is set while a look at an Always check is waiting for the end of a step.
	due, broken bool
}

func userRows(h *History) (rows []row, err error) {
	for _, p := range h.processes {
		if len(h.checks[p]) == 0 {
			continue
		}
		truth, err := h.Truth(p.Scheme)
		if err != nil {
			return nil, err
		}
		for _, check := range h.checks[p] {
			rows = append(rows, row{check.Invariant, func(r reporter) invariant.Checker {
				return &userCheck{reporter: r, check: check, operator: p.Name(), truth: truth}
			}})
		}
	}
	return rows, nil
}

func (c *userCheck) Attach(run *invariant.Run) {
	if c.check.Always {
		c.onChange = append(c.onChange, func(by api.Author, change *api.Change, write *Write) { c.review(run, by, change, write) })
	}
	c.atEnd(run, func(yield func(invariant.Finding) bool) {
		f, broke := c.judge()
		if broke {
			yield(c.blame(f, c.suspect()))
		}
	})
}

// review looks once the step that made a write is over, so as never to see half a request.
func (c *userCheck) review(run *invariant.Run, by api.Author, change *api.Change, write *Write) {
	if c.due || c.broken {
		return
	}
	c.due = true
	c.Kernel.Next(func() {
		c.due = false
		f, broke := c.judge()
		if !broke {
			return
		}
		f.Actor, f.Object = by.Name, change.Key.Path
		if write != nil {
			f = c.withStaleRead(f, write.Stale)
		}
		c.report(run, f)
	})
}

// suspect is what to blame when there is no write to go by: the last that followed a
// stale read, unless a reconcile was cut short.
func (c *userCheck) suspect() *Write {
	if c.crash != nil {
		return nil
	}
	for _, write := range slices.Backward(c.Writes) {
		if write.Stale != nil {
			return write
		}
	}
	return nil
}

func (c *userCheck) judge() (f invariant.Finding, broke bool) {
	if c.broken {
		return f, false
	}
	err := c.call()
	if err == nil {
		return f, false
	}
	c.broken = true
	return invariant.Finding{Actor: c.operator, Object: c.operator, Class: "fails", Message: err.Error()}, true
}

func (c *userCheck) call() (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the check panicked: %v", r)
		}
	}()
	return c.check.Func(context.Background(), c.truth)
}
