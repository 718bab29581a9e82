package api

import (
	"cmp"
	"fmt"

	"example.com/simrun/scenarios/spec"
)

// writeNote describes a write by its two versions.
type writeNote struct{ old, updated Object }

func (n writeNote) String() string {
	path := cmp.Or(n.updated, n.old).Metadata().Key.Path
	switch {
	case n.old == nil && Replicas(n.updated) > 0:
		return fmt.Sprintf("creates %s with replicas: %d", path, Replicas(n.updated))
	case n.old == nil:
		return "creates " + path
	case n.updated == nil && n.old.Metadata().Deleting():
		return "removes " + path + " for good"
	case n.updated == nil:
		return "deletes " + path
	case n.updated.Metadata().Deletion != n.old.Metadata().Deletion:
		return "deletes " + path + ", which is now terminating"
	case Replicas(n.old) != Replicas(n.updated):
		return fmt.Sprintf("scales %s from %d to %d", path, Replicas(n.old), Replicas(n.updated))
	case n.old.Metadata().Controller() != n.updated.Metadata().Controller():
		if owner := n.updated.Metadata().Controller(); owner.Key != nil {
			return "adopts " + path + " for " + owner.Key.Path
		}
		return "releases " + path + " from its owner"
	}
	return cmp.Or(n.updated.describeUpdate(n.old), "updates "+path)
}

type failureNote struct {
	verb     spec.RequestVerb
	resource spec.Resource
	object   string
	err      error
	applied  bool
}

func (n failureNote) String() string {
	text := fmt.Sprintf("is told that its request to %s %s (for %s) failed: %v", n.verb, n.resource, n.object, n.err)
	if n.applied {
		text += ", though it took effect"
	}
	return text
}

type dropNote struct{ change *Change }

func (n dropNote) String() string {
	return fmt.Sprintf("never hears that %s was %s", n.change.Key.Path, n.change.Type())
}
