package operator

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/simrun/model/internal/host/ctrlruntime"
	"example.com/simrun/model/operator/internal/audit"
	"example.com/simrun/scenarios/spec"
)

const (
	processPrefix = "operator/"
	checkPrefix   = "user/"
	defaultBudget = 10 * time.Second
	defaultOut    = "testdata/failures"
)

// crew is the operators of a test, checked and with their defaults.
type crew struct {
	api     ctrlruntime.API
	members []member
	// reader is how to read their scenarios.
	reader []spec.Option
	skip   []spec.Invariant
	budget time.Duration
	out    string
	choices
}

type member struct {
	ctrlruntime.Program
	checks []audit.Check
}

func newCrew(ops []Operator) (c crew, err error) {
	if len(ops) == 0 {
		return c, errors.New("no operator was given")
	}
	var crds, skip []string
	var schemes []*runtime.Scheme
	c.reader = []spec.Option{spec.KeepManifests()}
	for _, op := range ops {
		m, err := c.admit(op)
		if err != nil {
			return c, fmt.Errorf("operator %q: %w", op.Name, err)
		}
		c.members, c.reader = append(c.members, m), append(c.reader, spec.WithProcesses(m.Name))
		c.budget, c.out, skip = max(c.budget, op.Budget), cmp.Or(c.out, op.Out), append(skip, op.Skip...)
		for _, path := range op.CRDs {
			if !slices.Contains(crds, path) {
				crds = append(crds, path)
			}
		}
		schemes = append(schemes, m.Scheme)
	}
	c.budget, c.out = cmp.Or(c.budget, defaultBudget), cmp.Or(c.out, defaultOut)
	c.skip, err = c.invariants(skip)
	if err != nil {
		return c, err
	}
	c.api, err = ctrlruntime.NewAPI(crds, schemes...)
	if err != nil {
		return c, err
	}
	err = c.choose(ops)
	return c, err
}

func (c *crew) admit(op Operator) (member, error) {
	program, err := op.program()
	m := member{Program: program}
	switch {
	case len(validation.IsDNS1123Subdomain(op.Name)) > 0:
		return m, errors.New("its Name must be lower-case letters, digits, '-' and '.', as a Kubernetes object's is")
	case slices.ContainsFunc(c.members, func(other member) bool { return other.Name == m.Name }):
		return m, errors.New("another operator has the same Name")
	case err != nil:
		return m, err
	case op.Budget < 0 || (op.Budget > 0 && op.Budget < time.Millisecond):
		return m, fmt.Errorf("its Budget is %s; give a time, such as 30 * time.Second", op.Budget)
	}
	for i, checks := range []map[string]Check{op.Always, op.AtEnd} {
		for _, name := range slices.Sorted(maps.Keys(checks)) {
			invariant, err := spec.ParseInvariant(checkPrefix + strings.TrimPrefix(name, checkPrefix))
			switch {
			case err != nil:
				return m, fmt.Errorf("a check's name must be printable and not empty, unlike %q", name)
			case checks[name] == nil:
				return m, fmt.Errorf("the check %q is nil", name)
			case slices.Contains(audit.BuiltIn(), invariant):
				return m, fmt.Errorf("the check %q has the name of a built-in one", name)
			}
			m.checks = append(m.checks, audit.Check{Invariant: invariant, Always: i == 0, Func: checks[name]})
		}
	}
	return m, nil
}

// checkNames lists the built-in checks and the users' own.
func (c *crew) checkNames() []spec.Invariant {
	known := audit.BuiltIn()
	for _, m := range c.members {
		for _, check := range m.checks {
			known = append(known, check.Invariant)
		}
	}
	return known
}

// invariants finds checks by their names, with or without "user/".
func (c *crew) invariants(names []string) (found []spec.Invariant, err error) {
	known := c.checkNames()
	for _, name := range names {
		invariant := spec.Invariant(checkPrefix + strings.TrimPrefix(name, checkPrefix))
		if !slices.Contains(known, invariant) {
			return nil, fmt.Errorf("there is no check %q to skip; the checks are %v", name, known)
		}
		found = append(found, invariant)
	}
	return found, nil
}
