package controller

import (
	"errors"
	"fmt"
	"slices"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
)

var errStaleCache = errors.New("a cache is behind the controller's own writes")

// ownWrites stands for ConsistencyStore.
type ownWrites struct {
	caches []*clientgo.Informer
	owners api.Map[ownerRecord]
}

// ownerRecord has the last version of each of the caches' kinds that was written for an object.
type ownerRecord struct {
	uid      api.UID
	versions []api.Version
}

// AwaitOwnWrites has a sync put off, with back-off, until these caches have reached
// what the controller created, updated or patched of its key and of the pods that this controls.
// It does nothing unless the setting of that name is on.
func (l *Loop) AwaitOwnWrites(caches ...*clientgo.Informer) {
	if l.Config.AwaitOwnWrites {
		l.writes.caches = caches
	}
}

// ForgetWrites is for an object that has been deleted or replaced. A namesake's writes are kept.
func (l *Loop) ForgetWrites(n *clientgo.Notification) {
	if r := l.writes.owners.Get(n.Key); n.Old != nil && r.uid == n.Old.Metadata().UID {
		clear(r.versions)
	}
}

func (o *ownWrites) record(written api.Object) {
	m := written.Metadata()
	i := slices.IndexFunc(o.caches, func(cache *clientgo.Informer) bool { return cache.Topic().Kind == m.Key.Kind })
	owner := api.Owner{Key: m.Key, UID: m.UID}
	if m.Key.Kind == spec.KindPod {
		owner = m.Controller()
	}
	if i < 0 || owner.Key == nil {
		return
	}
	r := o.owners.At(owner.Key)
	if r.versions == nil || r.uid != owner.UID {
		*r = ownerRecord{owner.UID, make([]api.Version, len(o.caches))}
	}
	r.versions[i] = max(r.versions[i], m.Version)
}

// putOff stands for EnsureReady.
func (l *Loop) putOff(key *api.Key) bool {
	if len(l.writes.caches) == 0 || key.Kind == l.Ungated {
		return false
	}
	versions := l.writes.owners.Get(key).versions
	for i, version := range versions {
		if cache := l.writes.caches[i]; !cache.Reached(version) {
			sim.Emit(l.Thread, sim.Kind(spec.ControllerDeferred), key.Path, deferralNote{key, cache.Topic().Kind})
			return true
		}
	}
	clear(versions)
	return false
}

type deferralNote struct {
	key  *api.Key
	kind spec.Kind
}

func (n deferralNote) String() string {
	return fmt.Sprintf("puts off %s until its cache of %s shows its own last write", n.key.Path, api.ResourceOf(n.kind))
}
