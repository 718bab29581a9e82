package controller

import (
	"errors"
	"fmt"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
)

var errStaleCache = errors.New("a cache is behind the controller's own writes")

// ownWrites stands for ConsistencyStore.
type ownWrites struct {
	caches []*clientgo.Informer
	// versions has, for each key, the last version that its syncs wrote to each of caches' kinds.
	versions api.Map[[]api.Version]
}

// AwaitOwnWrites has a sync put off, with back-off, until these caches have reached
// what earlier syncs of its key created, updated or patched. It does nothing unless the
// setting of that name is on.
func (l *Loop) AwaitOwnWrites(caches ...*clientgo.Informer) {
	if l.Config.AwaitOwnWrites {
		l.writes.caches = caches
	}
}

// ForgetWrites must be called when the object behind a key is deleted or replaced.
func (l *Loop) ForgetWrites(key *api.Key) { clear(l.writes.versions.Get(key)) }

func (o *ownWrites) record(key *api.Key, written api.Object) {
	for i, cache := range o.caches {
		m := written.Metadata()
		if cache.Topic().Kind != m.Key.Kind {
			continue
		}
		versions := o.versions.At(key)
		if *versions == nil {
			*versions = make([]api.Version, len(o.caches))
		}
		(*versions)[i] = max((*versions)[i], m.Version)
	}
}

// putOff stands for EnsureReady.
func (l *Loop) putOff(key *api.Key) bool {
	if len(l.writes.caches) == 0 || key.Kind == l.Ungated {
		return false
	}
	for i, version := range l.writes.versions.Get(key) {
		if cache := l.writes.caches[i]; !cache.Reached(version) {
			sim.Emit(l.Thread, sim.Kind(spec.ControllerDeferred), key.Path, deferralNote{key, cache.Topic().Kind})
			return true
		}
	}
	return false
}

type deferralNote struct {
	key  *api.Key
	kind spec.Kind
}

func (n deferralNote) String() string {
	return fmt.Sprintf("puts off %s until its cache of %s shows its own last write", n.key.Path, api.ResourceOf(n.kind))
}
