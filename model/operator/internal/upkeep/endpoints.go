//nolint:staticcheck // Endpoints are deprecated, and operators still read them.
package upkeep

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/scenarios/spec"
)

// managedBy marks the Endpoints of a Service that has a selector.
var managedBy = labels.Set{"endpoints.kubernetes.io/managed-by": "endpoint-controller"}

// endpoints copies each Service's EndpointSlices to its Endpoints.
type endpoints struct {
	worker
	// wanted is set once an operator has asked about Endpoints. Until then there are none.
	wanted bool
}

func (e *endpoints) asked(r *rest.Request) {
	if e.wanted || r.Ref.Kind != "endpoints" {
		return
	}
	e.wanted = true
	for _, service := range e.Store.Topic(spec.KindService).List().Items {
		e.changed(api.Initial(service))
	}
}

func (e *endpoints) changed(change *api.Change) {
	service := change.Key
	if slice := api.As[*api.EndpointSlice](change.Object()); slice != nil {
		service = slice.Service
	}
	if e.wanted && service != nil && service.Kind == spec.KindService {
		e.after(0, func(ctx context.Context) error { return e.sync(ctx, service) })
	}
}

func (e *endpoints) sync(ctx context.Context, key *api.Key) error {
	out := &corev1.Endpoints{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	service := served[*corev1.Service](&e.worker, e.Store.Get(key))
	switch {
	case service == nil:
		return client.IgnoreNotFound(e.client.Delete(ctx, out))
	case len(service.Spec.Selector) == 0 || service.Spec.Type == corev1.ServiceTypeExternalName:
		return nil
	}
	out.Labels = labels.Merge(service.Labels, managedBy)
	var subset corev1.EndpointSubset
	for _, object := range e.Store.Topic(api.KindEndpointSlice).List().Items {
		if api.As[*api.EndpointSlice](object).Service == key {
			addSlice(&subset, served[*discoveryv1.EndpointSlice](&e.worker, object))
		}
	}
	if len(subset.Addresses)+len(subset.NotReadyAddresses) > 0 {
		out.Subsets = []corev1.EndpointSubset{subset}
	}
	return e.client.Update(ctx, out) // which creates it if need be
}

func addSlice(subset *corev1.EndpointSubset, slice *discoveryv1.EndpointSlice) {
	if subset.Ports == nil {
		for _, p := range slice.Ports {
			subset.Ports = append(subset.Ports, corev1.EndpointPort{
				Name: ptr.Deref(p.Name, ""), Port: ptr.Deref(p.Port, 0), Protocol: ptr.Deref(p.Protocol, corev1.ProtocolTCP), AppProtocol: p.AppProtocol,
			})
		}
	}
	for _, endpoint := range slice.Endpoints {
		for _, ip := range endpoint.Addresses {
			address := corev1.EndpointAddress{IP: ip, Hostname: ptr.Deref(endpoint.Hostname, ""), NodeName: endpoint.NodeName, TargetRef: endpoint.TargetRef}
			if ptr.Deref(endpoint.Conditions.Ready, true) {
				subset.Addresses = append(subset.Addresses, address)
			} else if !ptr.Deref(endpoint.Conditions.Terminating, false) {
				subset.NotReadyAddresses = append(subset.NotReadyAddresses, address)
			}
		}
	}
}
