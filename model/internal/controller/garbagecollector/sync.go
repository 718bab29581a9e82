package garbagecollector

import (
	"errors"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

// syncer stands for attemptToDeleteItem and attemptToOrphanWorker.
type syncer struct {
	*collector
	worker *controller.Worker
}

func (gc syncer) Read(key *api.Key) controller.Next {
	if m := gc.cached(key, 0); m == nil || (!m.Deleting() && gc.ownersLive(m)) {
		return controller.Done
	}
	return controller.AtOnce
}

func (gc syncer) Act(key *api.Key) error {
	live, err := gc.worker.Call(api.Get(key))
	if err != nil {
		return controller.IgnoreGone(err)
	}
	m := live.Metadata()
	switch {
	case !m.Deleting():
		return gc.collect(m)
	case m.Has(api.OrphanFinalizer):
		for _, dependent := range slices.Clone(gc.dependents[m.UID]) {
			if d := gc.cached(dependent, 0); d != nil {
				if err := gc.worker.Patch(d, api.RemoveOwner(m.UID)); err != nil {
					return err
				}
			}
		}
		return gc.worker.Patch(m, api.RemoveFinalizer(api.OrphanFinalizer))
	case m.Has(api.ForegroundFinalizer) && !gc.blocked(m):
		return gc.worker.Patch(m, api.RemoveFinalizer(api.ForegroundFinalizer))
	}
	return nil
}

// ownersLive reports whether the graph has every owner, none of them going.
func (gc *collector) ownersLive(m *api.Meta) bool {
	return !slices.ContainsFunc(m.Owners, func(o api.Owner) bool {
		owner := gc.cached(o.Key, o.UID)
		return owner == nil || owner.Deleting()
	})
}

func (gc *collector) blocked(owner *api.Meta) bool {
	return slices.ContainsFunc(gc.dependents[owner.UID], func(key *api.Key) bool {
		return slices.ContainsFunc(gc.cached(key, 0).Owners, func(o api.Owner) bool { return o.UID == owner.UID && o.Blocks })
	})
}

// collect deletes an object that has owners but no solid one. One solid owner
// keeps it, and it then loses its references to the others.
func (gc syncer) collect(m *api.Meta) error {
	var unsound []api.UID
	cascade := spec.Background
	for _, o := range m.Owners {
		owner, err := gc.worker.Call(api.Get(o.Key))
		switch {
		case err != nil && !errors.Is(err, api.ErrNotFound):
			return err
		case err != nil || owner.Metadata().UID != o.UID:
			unsound = append(unsound, o.UID)
		case owner.Metadata().Deleting() && owner.Metadata().Has(api.ForegroundFinalizer):
			unsound = append(unsound, o.UID)
			if len(gc.dependents[m.UID]) > 0 {
				cascade = spec.Foreground
			}
		}
	}
	if len(unsound) > 0 && len(unsound) == len(m.Owners) {
		return controller.IgnoreGone(gc.deleteObject(m, cascade))
	}
	for _, uid := range unsound {
		if err := gc.worker.Patch(m, api.RemoveOwner(uid)); err != nil {
			return err
		}
	}
	if len(unsound) == 0 && slices.ContainsFunc(m.Owners, gc.virtual) {
		return errVirtualOwner
	}
	return nil
}

// errVirtualOwner has an object looked at again, since its owner could go unnoticed.
var errVirtualOwner = errors.New("an owner has not been observed")

// virtual reports whether an owner is known to the graph only from references to it.
func (gc *collector) virtual(o api.Owner) bool {
	return gc.caches[o.Key.Kind] != nil && gc.cached(o.Key, o.UID) == nil
}

// deleteObject, since #132632, spares an object whose owners have changed since it was judged.
func (gc syncer) deleteObject(m *api.Meta, cascade spec.Cascade) error {
	options := api.DeleteOptions{UID: m.UID, Cascade: cascade}
	if gc.Config.CollectByVersion {
		options.Version = m.Version
	}
	_, err := gc.worker.Call(api.Delete(m.Key, options))
	if options.Version == 0 || !errors.Is(err, api.ErrConflict) {
		return err
	}
	live, err := gc.worker.Call(api.Get(m.Key))
	if err != nil || live.Metadata().UID != m.UID || !slices.Equal(live.Metadata().Owners, m.Owners) {
		return err
	}
	options.Version = 0
	_, err = gc.worker.Call(api.Delete(m.Key, options))
	return err
}
