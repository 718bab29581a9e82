package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/fault"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// user is the author of the scenario's own writes.
var user = api.Author{Name: "scenario"}

// narrated is what a step's event says of its action or fault.
type narrated interface {
	// Subject is the event's object.
	Subject() string
	String() string
}

// action is a step that is no fault. It changes the true state at once, whatever
// faults are active.
type action interface {
	narrated
	do(*cluster, *step) error
}

// actions has every verb that is no fault's.
var actions = map[spec.Verb]func(spec.Action) action{
	spec.VerbCreate:   func(a spec.Action) action { return createAction(a.(spec.Create)) },
	spec.VerbSet:      func(a spec.Action) action { return setAction(a.(spec.Set)) },
	spec.VerbDelete:   func(a spec.Action) action { return deleteAction(a.(spec.Delete)) },
	spec.VerbRollback: func(a spec.Action) action { return rollbackAction(a.(spec.Rollback)) },
	spec.VerbApply:    func(a spec.Action) action { return applyAction(a.(spec.Apply)) },
	spec.VerbExpect:   func(a spec.Action) action { return expectAction(a.(spec.Expect)) },
	spec.VerbAlways:   func(a spec.Action) action { return alwaysAction(a.(spec.Always)) },
	spec.VerbEvict:    func(a spec.Action) action { return evictAction(a.(spec.Evict)) },
	spec.VerbDrain:    func(a spec.Action) action { return drainAction(a.(spec.Drain)) },
}

func narrate(a spec.Action) narrated {
	if f := fault.Of(a); f != nil {
		return f
	}
	return actions[a.Verb()](a)
}

type createAction spec.Create

func (a createAction) Subject() string { return a.Object.Ref().String() }
func (a createAction) String() string  { return "creates " + a.Subject() }

func (a createAction) do(c *cluster, _ *step) error {
	if c.truth.Exists(c.key(a.Object.Ref())) {
		return api.ErrExists
	}
	return c.apply(a.Object)
}

type applyAction spec.Apply

func (a applyAction) Subject() string {
	if len(a.Objects) == 1 {
		return a.Objects[0].Ref().String()
	}
	return "manifests"
}

func (a applyAction) String() string { return "applies " + cmp.Or(a.Path, a.Subject()) }

func (a applyAction) do(c *cluster, s *step) error {
	var errs []error
	for _, object := range a.Objects {
		c.kernel.Because(s.event)
		errs = append(errs, c.apply(object, a.Keeps...))
	}
	return errors.Join(errs...)
}

type setAction spec.Set

// longestPatch is the longest that a story quotes.
const longestPatch = 160

func (a setAction) Subject() string { return a.Target.Ref.String() }

func (a setAction) String() string {
	var parts []string
	for _, change := range a.Changes {
		if patch, ok := change.(spec.SetFields); ok && len(patch) <= longestPatch && a.Target.Ref.Kind != "secret" {
			parts = append(parts, string(patch))
		} else {
			parts = append(parts, describeChange(change))
		}
	}
	return "sets " + strings.Join(parts, ", ") + " on " + annotate.Selection(a.Target)
}

// describeChange names the field, with the value of those that a reader will want.
func describeChange(change spec.Change) string {
	field := strings.ToLower(strings.TrimPrefix(reflect.TypeOf(change).Name(), "Set"))
	switch c := change.(type) {
	case spec.SetImage, spec.SetReplicas, spec.SetPaused:
		return fmt.Sprint(field, " ", c)
	case spec.SetLabels:
		return field + " {" + labels.Set(c).String() + "}"
	}
	return field
}

func (a setAction) do(c *cluster, s *step) error {
	return c.forEach(s, a.Target, func(key *api.Key) error { return c.set(s, key, c.keepingStandIn(key, a.Changes)) })
}

type deleteAction spec.Delete

func (a deleteAction) Subject() string { return a.Target.Ref.String() }

func (a deleteAction) String() string {
	if a.Force {
		return "deletes " + annotate.Selection(a.Target) + " by force"
	}
	return "deletes " + annotate.Selection(a.Target)
}

func (a deleteAction) do(c *cluster, s *step) error {
	var options api.DeleteOptions
	if a.Force {
		options = api.Force(0)
	}
	options.Cascade = a.Cascade
	return c.forEach(s, a.Target, func(key *api.Key) error { return c.delete(key, options) })
}

type evictAction spec.Evict

func (a evictAction) Subject() string { return a.Pods.Ref.String() }
func (a evictAction) String() string  { return "asks to evict " + annotate.Selection(a.Pods) }

// do takes a budget's refusal as the answer that was asked for, and no trouble.
func (a evictAction) do(c *cluster, s *step) error {
	return c.forEach(s, a.Pods, func(key *api.Key) error {
		if c.truth.Static(key) != nil {
			return errors.New("a static pod cannot be evicted")
		}
		err := c.evict(key)
		if api.TooManyRequests(err) {
			return nil
		}
		return err
	})
}

type rollbackAction spec.Rollback

func (a rollbackAction) Subject() string { return a.Deployment.String() }
func (a rollbackAction) String() string  { return "rolls back " + a.Subject() }

// do does what kubectl rollout undo does: it copies a revision's template into the
// Deployment.
func (a rollbackAction) do(c *cluster, _ *step) error {
	key := c.store.Key(a.Deployment)
	d := api.As[*api.Deployment](c.store.Get(key))
	if d == nil {
		return api.ErrNotFound
	}
	if d.Spec.Paused {
		return errors.New("a paused Deployment cannot be rolled back")
	}
	var sets []*api.ReplicaSet
	for _, rs := range c.truth.Workload(key).ReplicaSets {
		sets = append(sets, rs)
	}
	slices.SortStableFunc(sets, func(a, b *api.ReplicaSet) int { return cmp.Compare(a.Revision, b.Revision) })
	i := len(sets) - 2
	if a.Revision != 0 {
		i = slices.IndexFunc(sets, func(rs *api.ReplicaSet) bool { return rs.Revision == a.Revision })
	}
	if i < 0 {
		return errors.New("there is no such revision")
	}
	return c.edit(key, func(o api.Object) {
		d := api.As[*api.Deployment](o)
		d.Spec = api.Copy(d.Spec)
		d.Spec.Template = sets[i].Template.ForRevision("")
	})
}

type expectAction spec.Expect

func (a expectAction) Subject() string { return a.Object.String() }
func (a expectAction) String() string  { return "examines " + a.Subject() }

func (a expectAction) do(c *cluster, s *step) error {
	c.judge.Expect(s.Line, spec.Expect{Object: c.key(a.Object).Ref, Wants: a.Wants})
	return nil
}

type alwaysAction spec.Always

func (a alwaysAction) Subject() string { return a.Object.String() }
func (a alwaysAction) String() string  { return "begins to watch " + a.Subject() }

func (a alwaysAction) do(c *cluster, s *step) error {
	until := sim.Never
	if a.For > 0 {
		until = c.kernel.Elapsed() + a.For
		c.awaitCheck(s, until)
	}
	c.judge.Always(s.Line, spec.Expect{Object: c.key(a.Object).Ref, Wants: a.Wants}, until)
	return nil
}

// forEach calls fn for each object of a selection, and returns the first error.
func (c *cluster) forEach(s *step, selection spec.Selection, fn func(*api.Key) error) error {
	keys, err := c.truth.Select(c.key(selection.Ref), selection)
	for _, key := range keys {
		c.kernel.Because(s.event)
		err = cmp.Or(err, fn(key))
	}
	return err
}
