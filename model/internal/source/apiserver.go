package source

import (
	"example.com/simrun/model/internal/api"
	"example.com/simrun/model/internal/informer"
)

// apiReader stands for newSourceApiserverFromLW: a reflector feeding an
// UndeltaStore, which pushes all of its pods after every event or list.
type apiReader struct {
	reflector informer.Reflector
	inlet     *inlet
	store     Pods
}

func podsOf(items []api.Object) Pods {
	pods := make(Pods, len(items))
	for i, o := range items {
		pods[i] = api.As[*api.Pod](o)
	}
	return pods
}

// Replace implements [informer.Sink].
func (r *apiReader) Replace(items []api.Object) {
	r.store = podsOf(items)
	r.inlet.offer(r.store, 0)
}

// Apply implements [informer.Sink].
func (r *apiReader) Apply(change api.Change) {
	r.store = r.store.With(change.Object().Metadata().Key, api.As[*api.Pod](change.New))
	r.inlet.offer(r.store, 0)
}
