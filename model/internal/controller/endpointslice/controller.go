// Package endpointslice models the EndpointSlice controller.
package endpointslice

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

const (
	workers    = 5
	maxRetries = 15
	// sliceChangeDelay is endpointSliceChangeMinSyncDelay.
	sliceChangeDelay         = time.Second
	firstBackoff, maxBackoff = time.Second, 1000 * time.Second
)

// Definition describes the controller.
var Definition = &controller.Definition{
	Name:     spec.EndpointSliceController,
	Makes:    []spec.Kind{api.KindEndpointSlice},
	Involved: involved,
	Finish:   settle,
	Install: func(host *controller.Host) controller.Starter {
		return func(settled bool) controller.Controller { return start(host, settled) }
	},
}

// involved reports whether a Service may come to have a selector.
func involved(s controller.Survey) bool {
	return s.Settings.EndpointSlices && (s.Guests || slices.ContainsFunc(s.Scenario.Objects, selects) || slices.ContainsFunc(s.Scenario.Steps, givesSelector))
}

func selects(declared spec.Object) bool {
	service, ok := declared.(spec.Service)
	return ok && len(service.Selector) > 0
}

func givesSelector(step spec.Step) bool {
	switch a := step.Action.(type) {
	case spec.Create:
		return selects(a.Object)
	case spec.Apply:
		return slices.ContainsFunc(a.Objects, selects)
	case spec.Set:
		return slices.ContainsFunc(a.Changes, func(c spec.Change) bool {
			_, ok := c.(spec.SetSelector)
			return ok
		})
	}
	return false
}

// settle gives each Service of the start its slices.
func settle(s controller.Settler) {
	store := s.Host().Store()
	pods := controller.IndexStored(store.Topic(spec.KindPod))
	for _, object := range store.Topic(spec.KindService).List().Items {
		service := api.As[*api.Service](object)
		if len(service.Selector) == 0 {
			continue
		}
		wanted, _ := endpointsOf(service, pods, func(string) bool { return true })
		for _, slice := range reconcile(service, nil, wanted).create {
			slice.Key = store.KeyUnder(service.Key, api.KindEndpointSlice)
			s.Seed(slice)
		}
	}
}

// keeper stands for the Controller of package endpointslice.
type keeper struct {
	controller.Loop
	services, nodes *clientgo.Informer
	pods            controller.LabelIndex
	// slices has, for each Service, those that this controller manages, in the order of their arrival.
	slices  api.Table[[]*api.EndpointSlice]
	written api.Table[tracker]
}

// start always waits for its caches, since the controller came later than that fix.
func start(host *controller.Host, settled bool) *keeper {
	k := &keeper{}
	k.Init(host, workers, maxRetries, func(w *controller.Worker) controller.Syncer { return &syncer{keeper: k, Worker: w} })
	k.Queue.SetBackoff(firstBackoff, maxBackoff)
	k.services = k.Watch(spec.KindService, k.Enqueue)
	k.nodes = k.Watch(spec.KindNode, func(*clientgo.Notification) {})
	k.Watch(spec.KindPod, k.podChanged)
	k.Watch(api.KindEndpointSlice, k.sliceChanged)
	k.Run(settled, spec.CacheSyncWait)
	return k
}

// podChanged stands for GetPodUpdateProjectionKey and GetServicesToUpdate.
func (k *keeper) podChanged(n *clientgo.Notification) {
	was, pod := api.As[*api.Pod](n.Old), api.As[*api.Pod](n.New)
	k.pods.Put(n.Key, pod)
	if n.Settled {
		return
	}
	// Upstream compares deletion timestamps by pointer, so any write to a terminating pod counts.
	changed := was == nil || pod == nil || stateOf(was) != stateOf(pod) || (pod.Deleting() && !n.Resync())
	if !changed && labels.Equals(was.Labels, pod.Labels) {
		return
	}
	for _, object := range k.services.Values() {
		service := api.As[*api.Service](object)
		if service == nil {
			continue
		}
		before, after := was != nil && service.Covers(was), pod != nil && service.Covers(pod)
		if before != after || (changed && after) {
			k.Queue.Add(service.Key)
		}
	}
}

// sliceChanged syncs a Service whose slices someone else has changed.
func (k *keeper) sliceChanged(n *clientgo.Notification) {
	was, slice := managed(n.Cached), managed(n.New)
	if was != nil {
		own := k.slices.At(was.Service)
		i := slices.Index(*own, was)
		if slice != nil && slice.Service == was.Service && slice.UID == was.UID {
			(*own)[i] = slice
		} else {
			*own = slices.Delete(*own, i, i+1)
			k.sliceLeft(was, n.New != nil)
			was = nil
		}
	}
	if slice == nil {
		return
	}
	if was == nil {
		*k.slices.At(slice.Service) = append(k.slices.Get(slice.Service), slice)
	}
	if !n.Settled && k.written.Get(slice.Service).isNews(slice) {
		k.Queue.AddAfter(slice.Service, sliceChangeDelay)
	}
}

// sliceLeft stands for onEndpointSliceDelete. Like that, it ignores the deletion of a slice
// that this life has never written.
func (k *keeper) sliceLeft(slice *api.EndpointSlice, relabelled bool) {
	written := k.written.Get(slice.Service)
	generation, tracked := written[slice.UID]
	delete(written, slice.UID)
	if relabelled || (tracked && generation != deletionExpected) {
		k.Queue.AddAfter(slice.Service, sliceChangeDelay)
	}
}

func (k *keeper) hasNode(name string) bool {
	return k.nodes.Get(k.Store().Key(spec.Ref{Kind: spec.KindNode, Name: name})) != nil
}
