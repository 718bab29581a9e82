package source

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
)

// apiReader stands for newSourceApiserverFromLW: a reflector feeding an
// UndeltaStore, which pushes all of its pods after every event or list. After an
// event they differ from the last push in one pod, so only that is handed on.
type apiReader struct {
	reflector clientgo.Reflector
	inlet     *inlet
	store     Pods
}

// fill replaces the store, and returns a copy of it.
func (r *apiReader) fill(items []api.Object) Pods {
	r.store = make(Pods, len(items))
	for i, o := range items {
		r.store[i] = api.As[*api.Pod](o)
	}
	return slices.Clone(r.store)
}

// Replace implements [clientgo.Sink].
func (r *apiReader) Replace(items []api.Object) { r.inlet.offer(r.fill(items), 0) }

// Apply implements [clientgo.Sink].
func (r *apiReader) Apply(change *api.Change) {
	r.store.apply(change)
	r.inlet.enqueue(reading{change: change, note: noteOf(r.inlet.origin.Kind, r.store, 0)}, !r.reflector.Current())
}
