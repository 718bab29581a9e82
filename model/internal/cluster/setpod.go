package cluster

import (
	"fmt"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// replaceTimeout is how long kubectl replace --force waits for the old object to go.
const replaceTimeout = 5 * time.Minute

// setPod edits or resizes an API pod in place if the server allows that, and otherwise replaces it.
// The basic lifecycle takes any edit.
func (c *cluster) setPod(s *step, key *api.Key, changes []spec.Change) error {
	if r := c.replacementOf(key); r != nil {
		api.Set(r.successor, changes)
		return nil
	}
	pod := api.As[*api.Pod](c.store.Get(key))
	changed := api.Copy(pod)
	api.Set(changed, changes)
	if c.Settings.PodLifecycle == spec.LifecycleFull && !c.store.CanEdit(pod, changed.Template) {
		return c.replace(s, pod, changed.Template)
	}
	_, err := c.store.Update(user, changed)
	return err
}

// replacement is kubectl replace --force, from when it has deleted a pod.
type replacement struct {
	old       *api.Meta
	successor *api.Pod
	deadline  time.Duration
}

// replace keeps the pod's node only if that was its author's choice, and not the scheduler's.
func (c *cluster) replace(s *step, old *api.Pod, template *api.Template) error {
	key := old.Key
	successor := &api.Pod{
		Meta: api.Meta{Key: key, Labels: template.Labels, Owners: old.Owners}, Template: template,
		Node: template.Detail().NodeName, Target: old.Target,
	}
	for declared := range declarations(c.scenario) {
		if pod, ok := declared.(spec.Pod); ok && pod.Ref() == key.Ref {
			successor.Original = pod.Manifest
			if pod.Node == old.Node {
				successor.Node = pod.Node
			}
		}
	}
	err := c.delete(key, api.DeleteOptions{})
	if err == nil {
		c.begin(s, &replacement{old: &old.Meta, successor: successor, deadline: c.kernel.Elapsed() + replaceTimeout})
	}
	return err
}

func (c *cluster) replacementOf(key *api.Key) *replacement {
	for _, under := range c.underWay {
		if r, ok := under.command.(*replacement); ok && r.old.Key == key {
			return r
		}
	}
	return nil
}

func (r *replacement) poll(c *cluster) (done bool, err error) {
	if c.gone(r.old) {
		c.moved()
		_, err = c.store.Create(user, r.successor)
		return true, err
	}
	if c.kernel.Elapsed() >= r.deadline {
		return true, fmt.Errorf("%s after %s", r.awaited(), spec.FormatDuration(replaceTimeout))
	}
	return false, nil
}

func (r *replacement) awaited() string      { return r.old.Key.Path + " was still being deleted" }
func (r *replacement) limit() time.Duration { return r.deadline }
