package source

import (
	"slices"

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
func (r *apiReader) Apply(change *api.Change) {
	// The version that is replaced can most often be found without reading any pod.
	key, pod := change.Object().Metadata().Key, api.As[*api.Pod](change.New)
	if i := slices.Index(r.store, api.As[*api.Pod](change.Old)); i >= 0 {
		r.store = r.store.splice(i, i+1, pod)
	} else {
		r.store = r.store.With(key, pod)
	}
	r.inlet.offer(r.store, 0)
}
