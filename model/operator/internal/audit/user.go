package audit

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/host/ctrlruntime"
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

type userCheck struct {
	Check
	process *ctrlruntime.Process
	truth   client.Reader
	broken  bool
}

// Add puts a process, with its own checks, under audit.
func (a *Auditor) Add(p *ctrlruntime.Process, checks []Check) error {
	a.processes = append(a.processes, p)
	if len(checks) == 0 {
		return nil
	}
	truth, err := a.Truth(p.Scheme)
	for _, c := range checks {
		if !a.skips(c.Invariant) {
			a.checks = append(a.checks, &userCheck{Check: c, process: p, truth: truth})
		}
	}
	return err
}

// judge runs the check, which fails once at most.
func (c *userCheck) judge() (f invariant.Finding, broken bool) {
	if c.broken {
		return f, false
	}
	err := c.call()
	if c.broken = err != nil; c.broken {
		f = invariant.Finding{Invariant: c.Invariant, Actor: c.process.Name(), Object: c.process.Name(), Class: "fails", Message: err.Error()}
	}
	return f, c.broken
}

func (c *userCheck) call() (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the check panicked: %v", r)
		}
	}()
	return c.Func(context.Background(), c.truth)
}

// review runs the Always checks once the step that made a write is over, so that
// they never see half a request.
func (a *Auditor) review(by api.Author, change *api.Change, deed *Deed) {
	if a.reviewing || !slices.ContainsFunc(a.checks, func(c *userCheck) bool { return c.Always && !c.broken }) {
		return
	}
	a.reviewing = true
	a.Kernel.Next(func() {
		a.reviewing = false
		for _, c := range a.checks {
			if !c.Always {
				continue
			}
			if f, broken := c.judge(); broken {
				if f.Actor, f.Object = by.Name, change.Key.Path; deed != nil {
					a.doubt(&f, deed.Stale)
				}
				a.report(f)
			}
		}
	})
}

// checkAtEnd has no write to go by, so it suspects the last that followed a stale
// read, unless a reconcile was cut short.
func (a *Auditor) checkAtEnd() {
	var suspect *Deed
	for _, deed := range a.Deeds {
		if deed.Stale != nil && a.crash == nil {
			suspect = deed
		}
	}
	for _, c := range a.checks {
		if f, broken := c.judge(); broken {
			a.blame(f, suspect)
		}
	}
}
