package controller

import (
	"maps"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
)

// Subject is the latest version that a notification carries. It is nil for a bare key, and
// for a notification that brings no news.
func Subject(n *clientgo.Notification) api.Object {
	switch {
	case n.Settled || n.Resync():
		return nil
	case n.New != nil:
		return n.New
	}
	return n.Old
}

// Leaving reports whether a notification's object is gone, or has been told to go.
func Leaving(n *clientgo.Notification) bool { return n.New == nil || n.New.Metadata().Deleting() }

// Route stands for the add, update and delete handlers that most controllers have for their
// dependents. It hands enqueue the cached owners that a change concerns, and returns the
// one that now controls the object, or nil.
func Route(owners *clientgo.Informer, n *clientgo.Notification, enqueue func(*api.Key)) (current api.Object) {
	subject := Subject(n)
	if subject == nil {
		return nil
	}
	current = Resolve[api.Object](owners, subject)
	if current != nil {
		enqueue(current.Metadata().Key)
	}
	if Leaving(n) {
		return current
	}
	m := subject.Metadata()
	moved := n.Old != nil && n.Old.Metadata().Controller() != m.Controller()
	if moved {
		if former := Resolve[api.Object](owners, n.Old); former != nil {
			enqueue(former.Metadata().Key)
		}
	}
	if m.Controller().Key == nil && (n.Old == nil || moved || !maps.Equal(n.Old.Metadata().Labels, m.Labels)) {
		for _, o := range owners.Values() {
			if o != nil && matches(api.As[api.Claimant](o), m) {
				enqueue(o.Metadata().Key)
			}
		}
	}
	return current
}

// Observe ticks off a notification about one of an owner's pods, for a controller that
// counts deletions and does not name them. Every update of a terminating pod counts as one.
func (e *Expectations) Observe(owner *api.Key, n *clientgo.Notification) {
	switch {
	case Leaving(n):
		e.Lower(owner, 0, 1)
	case n.Old == nil:
		e.Lower(owner, 1, 0)
	}
}

// TurnedReady reports whether a notification is an update that makes a pod ready.
func TurnedReady(n *clientgo.Notification) bool {
	old, pod := api.As[*api.Pod](n.Old), api.As[*api.Pod](n.New)
	return old != nil && pod != nil && !old.Status.Ready() && pod.Status.Ready()
}

// NewPod makes a pod, as yet unnamed, for its controller, which gives it labels beyond the template's.
func NewPod(owner *api.Meta, t *api.Template, added labels.Set) *api.Pod {
	t = t.WithLabels(labels.Merge(t.Labels, added))
	return &api.Pod{Meta: api.Meta{Labels: t.Labels, Owners: owner.AsController()}, Template: t, Node: t.Detail().NodeName}
}

// BasedOn marks a request with the version of the owner that its sync read.
func BasedOn(owner api.Object, r api.Request) api.Request {
	r.Basis = owner
	return r
}

// DeletePod is a request to delete a pod by name, as PodControl does: a namesake would go too.
func DeletePod(owner api.Object, pod *api.Pod) api.Request {
	return BasedOn(owner, api.Delete(pod.Key, api.DeleteOptions{}))
}
