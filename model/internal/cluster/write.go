package cluster

import (
	"fmt"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// This file has the user's writes: to the store, or to a static pod's manifest.

// apply creates an object, or replaces the spec of the one that is there but for keeps.
func (c *cluster) apply(declared spec.Object, keeps ...spec.Kept) error {
	if c.throughFront(declared) {
		return c.front.Apply(user, declared)
	}
	object := c.store.Build(declared)
	key := object.Metadata().Key
	if isStatic(declared) {
		return c.writeManifest(key, declared.(spec.Pod).Source, api.As[*api.Pod](object))
	}
	if machine, ok := declared.(spec.Node); ok {
		object = c.buildNode(machine)
		if c.nodeByName[machine.Name] == nil {
			n, _ := c.addNode(machine)
			defer n.process.Start(false)
		}
	}
	if c.store.Get(key) == nil {
		_, err := c.store.Create(user, object)
		return err
	}
	for _, k := range keeps {
		if k.Object == declared.Ref() {
			api.Keep(object, c.store.Get(key), k)
		}
	}
	return c.edit(key, func(o api.Object) { api.Overwrite(o, object) })
}

func (c *cluster) edit(key *api.Key, edit func(api.Object)) error {
	clone := c.store.Get(key).Clone()
	edit(clone)
	_, err := c.store.Update(user, clone)
	if object := api.As[*api.Node](clone); object != nil && err == nil {
		c.nodeByName[key.Name].resize(object)
	}
	return err
}

func (c *cluster) set(s *step, key *api.Key, changes []spec.Change) error {
	if static := c.truth.Static(key); static != nil {
		pod := api.Copy(static)
		api.Set(pod, changes)
		return c.writeManifest(key, c.truth.Pod(key).Source, pod)
	}
	for _, change := range changes {
		if patch, ok := change.(spec.SetFields); ok && c.front != nil {
			return c.front.Merge(user, key.Ref, patch)
		}
	}
	if key.Kind == spec.KindPod {
		return c.setPod(s, key, changes)
	}
	return c.change(key, changes)
}

func (c *cluster) change(key *api.Key, changes []spec.Change) error {
	return c.edit(key, func(o api.Object) { api.Set(o, changes) })
}

func (c *cluster) evict(key *api.Key) error {
	_, err := c.store.Evict(user, key, api.DeleteOptions{})
	return err
}

func (c *cluster) delete(key *api.Key, options api.DeleteOptions) error {
	if c.truth.Static(key) != nil {
		return c.writeManifest(key, "", nil)
	}
	if vetter, ok := c.front.(Vetter); ok {
		err := vetter.VetDeletion(user, key)
		if err != nil {
			return err
		}
	}
	_, err := c.store.Delete(user, key, options)
	return err
}

// writeManifest writes a static pod's manifest or, if pod is nil, removes it.
func (c *cluster) writeManifest(key *api.Key, from spec.Source, pod *api.Pod) error {
	if pod != nil && c.Origin(pod.Node, from) == nil {
		return fmt.Errorf("node %s has no %s source", pod.Node, from)
	}
	old := c.truth.Pod(key)
	if old.Static != nil && (pod == nil || pod.Node != old.Static.Node || from != old.Source) {
		c.Origin(old.Static.Node, old.Source).Write(key, nil)
		c.truth.WriteManifest(key, old.Source, nil)
	}
	if pod != nil {
		pod.UID = api.StaticUID(key, pod.Template, pod.Node, from)
		c.Origin(pod.Node, from).Write(key, pod)
		c.truth.WriteManifest(key, from, pod)
	}
	return nil
}
