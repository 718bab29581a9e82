package endpointslice

import (
	"cmp"
	"slices"

	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
)

const (
	// maxEndpoints is the default of --max-endpoints-per-slice.
	maxEndpoints = 100
	managerName  = "endpointslice-controller.k8s.io"
)

// managed is the object if it is one of this controller's slices, and otherwise nil.
func managed(object api.Object) *api.EndpointSlice {
	slice := api.As[*api.EndpointSlice](object)
	if slice == nil || slice.Service == nil || slice.Labels[discoveryv1.LabelManagedBy] != managerName {
		return nil
	}
	return slice
}

// podState is all of a pod that shows in an endpoint.
type podState struct {
	uid api.UID
	// listed stands for ShouldPodBeInEndpoints: it has an address, and has not finished.
	listed, serving, terminating bool
}

func stateOf(pod *api.Pod) podState {
	status := &pod.Status
	// The first status to say that there is a sandbox has no address. One that tells of a container has.
	begun := func(c api.ContainerStatus) bool { return c.State != api.ContainerWaiting || c.Exited }
	addressed := status.Conditions&api.ReadyToStart != 0 && slices.ContainsFunc(status.Containers, begun)
	listed := status.Phase == api.Running || (status.Phase == api.Pending && addressed)
	return podState{pod.UID, listed, status.Ready(), pod.Deleting()}
}

// endpointsOf stands for podToEndpoint, over a Service's pods. The error says that one was left out.
func endpointsOf(service *api.Service, pods *controller.LabelIndex, hasNode func(string) bool) (wanted []api.Endpoint, err error) {
	for _, pod := range pods.Select(service.Key.Namespace, labels.SelectorFromValidatedSet(service.Selector)) {
		state := stateOf(pod)
		switch {
		case !state.listed:
		case !service.PublishNotReadyAddresses && !hasNode(pod.Node):
			err = errMissingNode
		default:
			wanted = append(wanted, api.Endpoint{
				Pod: pod.Key, UID: pod.UID, Serving: state.serving, Terminating: state.terminating,
				Ready: service.PublishNotReadyAddresses || (state.serving && !state.terminating),
			})
		}
	}
	return wanted, err
}

// writes is what a sync does, in this order. Those to create have no Key.
type writes struct{ create, update, remove []*api.EndpointSlice }

// reconcile stands for reconcileByPortMapping, for one set of ports, and for finalize's reuse
// of a slice that would be deleted. A Service with no endpoints keeps one empty slice.
func reconcile(service *api.Service, existing []*api.EndpointSlice, wanted []api.Endpoint) (w writes) {
	unplaced := make(map[*api.Key]api.Endpoint, len(wanted))
	for _, e := range wanted {
		unplaced[e.Pod] = e
	}
	var unchanged, emptied []*api.EndpointSlice
	for _, slice := range existing {
		if slice.Controller().UID != service.UID {
			w.remove = append(w.remove, slice)
			continue
		}
		kept := takeListed(slice, unplaced)
		switch {
		case len(kept) == 0:
			emptied = append(emptied, slice)
		case slices.Equal(kept, slice.Endpoints):
			unchanged = append(unchanged, slice)
		default:
			w.update = append(w.update, holding(slice, kept))
		}
	}
	left := slices.DeleteFunc(slices.Clone(wanted), func(e api.Endpoint) bool { return unplaced[e.Pod].Pod == nil })
	fresh := slices.Collect(slices.Chunk(w.fill(unchanged, left), maxEndpoints))
	if len(wanted) == 0 {
		fresh = [][]api.Endpoint{nil}
	}
	for _, endpoints := range fresh {
		switch {
		case len(emptied) > 0:
			if !slices.Equal(emptied[0].Endpoints, endpoints) {
				w.update = append(w.update, holding(emptied[0], endpoints))
			}
			emptied = emptied[1:]
		case !service.Deleting():
			w.create = append(w.create, newSlice(service, endpoints))
		}
	}
	w.remove = append(w.remove, emptied...)
	return w
}

// takeListed moves the endpoints that a slice lists out of unplaced.
func takeListed(slice *api.EndpointSlice, unplaced map[*api.Key]api.Endpoint) (kept []api.Endpoint) {
	for _, listed := range slice.Endpoints {
		if e, wanted := unplaced[listed.Pod]; wanted {
			kept = append(kept, e)
			delete(unplaced, listed.Pod)
		}
	}
	return kept
}

// fill puts new endpoints in the slices that are written anyway, the fullest first, and then
// the last few in the fullest other slice that has room for them. It returns the rest.
func (w *writes) fill(unchanged []*api.EndpointSlice, left []api.Endpoint) []api.Endpoint {
	fullestFirst := func(a, b *api.EndpointSlice) int { return cmp.Compare(len(b.Endpoints), len(a.Endpoints)) }
	slices.SortStableFunc(w.update, fullestFirst)
	for _, slice := range w.update {
		n := min(len(left), max(0, maxEndpoints-len(slice.Endpoints)))
		slice.Endpoints, left = append(slice.Endpoints, left[:n]...), left[n:]
	}
	whole := len(left) - len(left)%maxEndpoints
	slices.SortStableFunc(unchanged, fullestFirst)
	for _, slice := range unchanged {
		if last := left[whole:]; len(last) > 0 && len(slice.Endpoints)+len(last) <= maxEndpoints {
			w.update = append(w.update, holding(slice, slices.Concat(slice.Endpoints, last)))
			return left[:whole]
		}
	}
	return left
}

func holding(slice *api.EndpointSlice, endpoints []api.Endpoint) *api.EndpointSlice {
	updated := api.Copy(slice)
	updated.Endpoints = endpoints
	return updated
}

func newSlice(service *api.Service, endpoints []api.Endpoint) *api.EndpointSlice {
	own := labels.Set{discoveryv1.LabelServiceName: service.Key.Name, discoveryv1.LabelManagedBy: managerName}
	return &api.EndpointSlice{
		Meta:    api.Meta{Labels: labels.Merge(service.Labels, own), Owners: service.AsController()},
		Service: service.Key, Endpoints: endpoints,
	}
}
