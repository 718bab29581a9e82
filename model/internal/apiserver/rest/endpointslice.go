package rest

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/utils/ptr"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var endpointSliceKind = traits{
	generations: true,
	model: modelOf[*discoveryv1.EndpointSlice, *api.EndpointSlice, spec.Other]{
		kind: api.KindEndpointSlice, blank: func() *api.EndpointSlice { return &api.EndpointSlice{} },
		report: (*Server).reportSlice, absorb: (*Server).absorbSlice,
	},
}

func (s *Server) absorbSlice(slice *api.EndpointSlice, in *discoveryv1.EndpointSlice, _ *api.EndpointSlice) {
	if name := in.Labels[discoveryv1.LabelServiceName]; name != "" {
		slice.Service = s.store.Key(spec.Ref{Kind: spec.KindService, Namespace: in.Namespace, Name: name})
	}
	slice.Endpoints = s.endpointsOf(in)
}

func (s *Server) endpointsOf(in *discoveryv1.EndpointSlice) (all []api.Endpoint) {
	for _, e := range in.Endpoints {
		endpoint := api.Endpoint{
			Ready: ptr.Deref(e.Conditions.Ready, true), Serving: ptr.Deref(e.Conditions.Serving, true), Terminating: isSet(e.Conditions.Terminating),
		}
		if to := e.TargetRef; to != nil && to.Kind == "Pod" {
			endpoint.Pod = s.store.Key(spec.Ref{Kind: spec.KindPod, Namespace: cmp.Or(to.Namespace, in.Namespace), Name: to.Name})
			endpoint.UID = ParseUID(to.UID)
		}
		all = append(all, endpoint)
	}
	return all
}

// reportSlice spells out what the modelled controller has written. That keeps no ports,
// nodes or host names, which are those that the Service and the pods have now.
func (s *Server) reportSlice(out *discoveryv1.EndpointSlice, slice *api.EndpointSlice) {
	fill(&out.AddressType, discoveryv1.AddressTypeIPv4)
	if slices.Equal(s.endpointsOf(out), slice.Endpoints) {
		return
	}
	out.Endpoints = []discoveryv1.Endpoint{}
	for _, e := range slice.Endpoints {
		endpoint := discoveryv1.Endpoint{
			Addresses:  []string{address("10.244", e.Pod)},
			Conditions: discoveryv1.EndpointConditions{Ready: new(e.Ready), Serving: new(e.Serving), Terminating: new(e.Terminating)},
			TargetRef:  &corev1.ObjectReference{Kind: "Pod", Namespace: e.Pod.Namespace, Name: e.Pod.Name, UID: UID(e.UID)},
		}
		if stored := s.store.Owner(api.Owner{Key: e.Pod, UID: e.UID}); stored != nil && s.real == nil {
			s.locate(out, &endpoint, slice.Service, s.Typed(stored).(*corev1.Pod))
		}
		out.Endpoints = append(out.Endpoints, endpoint)
	}
}

// locate says where a pod is and, if it is the slice's first, on which ports it serves.
func (s *Server) locate(out *discoveryv1.EndpointSlice, endpoint *discoveryv1.Endpoint, service *api.Key, pod *corev1.Pod) {
	endpoint.NodeName = new(pod.Spec.NodeName)
	if service == nil || s.store.Get(service) == nil {
		return
	}
	if pod.Spec.Hostname != "" && pod.Spec.Subdomain == service.Name {
		endpoint.Hostname = new(pod.Spec.Hostname)
	}
	if out.Ports != nil {
		return
	}
	for _, port := range s.Typed(s.store.Get(service)).(*corev1.Service).Spec.Ports {
		if number := targetPort(port, pod); number != 0 {
			out.Ports = append(out.Ports, discoveryv1.EndpointPort{Name: new(port.Name), Protocol: new(port.Protocol), Port: new(number), AppProtocol: port.AppProtocol})
		}
	}
}

// targetPort is zero if the pod has no port of the name that the Service asks for.
func targetPort(port corev1.ServicePort, pod *corev1.Pod) int32 {
	for _, c := range pod.Spec.Containers {
		for _, offered := range c.Ports {
			if offered.Name != "" && offered.Name == port.TargetPort.StrVal && offered.Protocol == port.Protocol {
				return offered.ContainerPort
			}
		}
	}
	return port.TargetPort.IntVal
}
