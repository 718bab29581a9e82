package endpointslice

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Whatever the slices held, one sync leaves them with just the wanted endpoints, and a second has nothing to do.
func TestReconcileReachesWhatIsWanted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		store := api.NewStore(sim.New(sim.Seed(1), nil), true)
		service := api.As[*api.Service](store.Build(spec.Service{Name: "web"}))
		store.Seed(service)
		var existing []*api.EndpointSlice
		for range 4 {
			var wanted []api.Endpoint
			first, readyEvery := rapid.IntRange(0, 150).Draw(t, "first"), rapid.IntRange(1, 200).Draw(t, "readyEvery")
			for i := range rapid.IntRange(0, 320).Draw(t, "count") {
				key := store.Key(spec.Ref{Kind: spec.KindPod, Name: fmt.Sprintf("%03d", first+i)})
				wanted = append(wanted, api.Endpoint{Pod: key, Ready: (first+i)%readyEvery == 0})
			}
			existing = afterWrites(store, service, existing, reconcile(service, existing, wanted))
			var listed []api.Endpoint
			for _, slice := range existing {
				if n := len(slice.Endpoints); n > maxEndpoints || (n == 0 && len(existing) > 1) {
					t.Fatalf("one of %d slices has %d endpoints", len(existing), n)
				}
				listed = append(listed, slice.Endpoints...)
			}
			slices.SortFunc(listed, func(a, b api.Endpoint) int { return strings.Compare(a.Pod.Name, b.Pod.Name) })
			if len(existing) == 0 || !slices.Equal(listed, wanted) {
				t.Fatalf("%d slices list %d endpoints, want %d", len(existing), len(listed), len(wanted))
			}
			if w := reconcile(service, existing, wanted); len(w.create)+len(w.update)+len(w.remove) > 0 {
				t.Fatalf("a second sync writes %+v", w)
			}
		}
	})
}

func afterWrites(store *api.Store, service *api.Service, existing []*api.EndpointSlice, w writes) []*api.EndpointSlice {
	for _, slice := range w.create {
		slice.Key = store.KeyUnder(service.Key, api.KindEndpointSlice)
	}
	untouched := slices.DeleteFunc(existing, func(old *api.EndpointSlice) bool {
		return slices.ContainsFunc(slices.Concat(w.update, w.remove), func(s *api.EndpointSlice) bool { return s.Key == old.Key })
	})
	return slices.Concat(untouched, w.update, w.create)
}
