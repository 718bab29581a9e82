package api

import "slices"

// Patch is a change to part of an object.
type Patch interface {
	// Apply changes a clone of the stored object. If it reports false, the clone is
	// thrown away and nothing is written.
	Apply(Object) bool
}

// Adopt makes an owner the controller of an object that has none.
type Adopt struct{ Owner *Meta }

// Apply implements [Patch].
func (p Adopt) Apply(object Object) bool {
	m := object.Metadata()
	orphan := m.Controller().Key == nil
	m.Owners = slices.Concat(m.Owners, p.Owner.AsController())
	return orphan
}

// RemoveOwner drops the reference to the owner with this UID.
type RemoveOwner UID

// Apply implements [Patch].
func (p RemoveOwner) Apply(object Object) bool {
	m := object.Metadata()
	had := len(m.Owners)
	m.Disown(UID(p))
	return len(m.Owners) < had
}

// RemoveFinalizer takes a finalizer off.
type RemoveFinalizer Finalizer

// Apply implements [Patch].
func (p RemoveFinalizer) Apply(object Object) bool {
	m := object.Metadata()
	had := m.Has(Finalizer(p))
	m.Release(Finalizer(p))
	return had
}

// SetPodStatus replaces the status of a pod whose phase is not terminal. It leaves DisruptionTarget set.
type SetPodStatus struct{ Status PodStatus }

// Apply implements [Patch].
func (p *SetPodStatus) Apply(object Object) bool {
	pod := As[*Pod](object)
	was := pod.Status
	pod.Status = p.Status
	pod.Status.Conditions |= was.Conditions & DisruptionTarget
	return !was.Phase.Terminal() && !was.Equal(&pod.Status)
}

// SetBalanced writes a Service's status.
type SetBalanced bool

// Apply implements [Patch].
func (p SetBalanced) Apply(object Object) bool {
	As[*Service](object).Balanced = bool(p)
	return true
}

// MarkDisrupted gives a pod the condition DisruptionTarget.
type MarkDisrupted struct{}

// Apply implements [Patch].
func (MarkDisrupted) Apply(object Object) bool {
	status := &As[*Pod](object).Status
	had := status.Conditions&DisruptionTarget != 0
	status.Conditions |= DisruptionTarget
	return !had
}

// binding gives a pod its node.
type binding string

func (p binding) Apply(object Object) bool {
	As[*Pod](object).Node = string(p)
	return true
}
