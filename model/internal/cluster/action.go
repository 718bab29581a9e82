package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// user is the author of the scenario's own writes.
var user = api.Author{Name: "scenario"}

// act carries out an action. It changes the true state at once, whatever faults
// are active.
func (c *cluster) act(s *step) error {
	switch a := s.Action.(type) {
	case spec.Create:
		if key := c.key(a.Object.Ref()); c.exists(key) {
			return api.ErrExists
		}
		return c.apply(a.Object)
	case spec.Apply:
		var errs []error
		for _, object := range a.Objects {
			c.kernel.Because(s.event)
			errs = append(errs, c.apply(object))
		}
		return errors.Join(errs...)
	case spec.Set:
		return c.forEach(s, a.Target, func(key *api.Key) error { return c.set(key, a.Changes) })
	case spec.Delete:
		return c.forEach(s, a.Target, func(key *api.Key) error { return c.delete(key, a) })
	case spec.Rollback:
		return c.rollback(a)
	case spec.Expect:
		c.judge.Expect(s.Line, a)
	}
	return nil
}

// static is the manifest of that name, or nil.
func (c *cluster) static(key *api.Key) *api.Pod {
	if key.Kind != spec.KindPod {
		return nil
	}
	return c.judge.Pod(key).Static
}

func (c *cluster) exists(key *api.Key) bool { return c.store.Get(key) != nil || c.static(key) != nil }

var errNoPods = errors.New("it has no active pods")

// forEach calls fn for each object of a selection.
func (c *cluster) forEach(s *step, selection spec.Selection, fn func(*api.Key) error) error {
	key := c.key(selection.Ref)
	if selection.Count == 0 {
		if !c.exists(key) {
			return api.ErrNotFound
		}
		return fn(key)
	}
	var pods []*api.Pod
	if w := c.judge.Workload(key); w != nil {
		pods = w.ActivePods()
	}
	if len(pods) == 0 {
		return errNoPods
	}
	slices.SortFunc(pods, func(a, b *api.Pod) int {
		return cmp.Or(cmp.Compare(a.Created, b.Created), cmp.Compare(a.Key.Index, b.Key.Index))
	})
	if selection.Newest {
		slices.Reverse(pods)
	}
	var err error
	for _, pod := range pods[:min(len(pods), selection.Count)] {
		c.kernel.Because(s.event)
		err = cmp.Or(err, fn(pod.Key))
	}
	return err
}

// apply creates an object, or replaces the spec of the one that is there.
func (c *cluster) apply(declared spec.Object) error {
	if c.extended(declared) {
		return c.Extension.Apply(user, declared)
	}
	object := c.store.Build(declared)
	key := object.Metadata().Key
	switch d := declared.(type) {
	case spec.Pod:
		if d.Source != spec.SourceAPI {
			return c.writeManifest(key, d.Source, api.As[*api.Pod](object))
		}
	case spec.Node:
		if object = c.buildNode(d); c.nodeByName.Get(d.Name) == nil {
			n, _ := c.addNode(d)
			defer n.start(false)
		}
	}
	current := c.store.Get(key)
	if current == nil {
		_, err := c.store.Create(user, object)
		return err
	}
	return c.edit(key, func(o api.Object) { overwrite(o, object) })
}

func (c *cluster) edit(key *api.Key, edit func(api.Object)) error {
	_, err := c.store.Patch(user, key, c.store.Get(key).Metadata().UID, func(o api.Object) bool {
		edit(o)
		return true
	})
	return err
}

func (c *cluster) set(key *api.Key, changes []spec.Change) error {
	if static := c.static(key); static != nil {
		pod := api.Copy(static)
		applyChanges(pod, changes)
		return c.writeManifest(key, c.judge.Pod(key).Source, pod)
	}
	for _, change := range changes {
		if patch, ok := change.(spec.SetFields); ok && c.Extension != nil {
			return c.Extension.Merge(user, key.Ref, patch)
		}
	}
	return c.edit(key, func(o api.Object) { applyChanges(o, changes) })
}

func (c *cluster) delete(key *api.Key, a spec.Delete) error {
	if c.static(key) != nil {
		return c.writeManifest(key, "", nil)
	}
	options := api.DeleteOptions{}
	if a.Force {
		options = api.Force(0)
	}
	options.Cascade = a.Cascade
	_, err := c.store.Delete(user, key, options)
	return err
}

// writeManifest writes a static pod's manifest or, if pod is nil, removes it.
func (c *cluster) writeManifest(key *api.Key, source spec.Source, pod *api.Pod) error {
	if pod != nil && (c.nodeByName.Get(pod.Node) == nil || c.nodeByName.Get(pod.Node).origin(source) == nil) {
		return fmt.Errorf("node %s has no %s source", pod.Node, source)
	}
	old := c.judge.Pod(key)
	if old.Static != nil && (pod == nil || pod.Node != old.Static.Node || source != old.Source) {
		c.nodeByName.Get(old.Static.Node).origin(old.Source).Write(key, nil)
		c.noteManifest(key, old.Source, nil)
	}
	if pod != nil {
		pod.UID = api.StaticUID(key, pod.Template, pod.Node, source)
		c.nodeByName.Get(pod.Node).origin(source).Write(key, pod)
		c.noteManifest(key, source, pod)
	}
	return nil
}

func (c *cluster) noteManifest(key *api.Key, source spec.Source, pod *api.Pod) {
	old := c.static(key)
	c.judge.ManifestWritten(key, source, pod)
	if c.painter != nil {
		c.painter.assigned(cmp.Or(pod, old), pod)
	}
}

// rollback does what kubectl rollout undo does: it copies a revision's template
// into the Deployment.
func (c *cluster) rollback(a spec.Rollback) error {
	key := c.store.Key(a.Deployment)
	d := api.As[*api.Deployment](c.store.Get(key))
	if d == nil {
		return api.ErrNotFound
	}
	if d.Spec.Paused {
		return errors.New("a paused Deployment cannot be rolled back")
	}
	var sets []*api.ReplicaSet
	for _, w := range c.judge.Workload(key).Sets {
		if rs := api.As[*api.ReplicaSet](w.Object); rs != nil {
			sets = append(sets, rs)
		}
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
