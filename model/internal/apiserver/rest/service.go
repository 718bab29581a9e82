package rest

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/intstr"
	names "k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var serviceKind = traits{
	upserts: true, returnsDeleted: true, selectable: []string{"spec.clusterIP", "spec.type"}, validName: validation.NameIsDNS1035Label,
	rules: rulesOf[*corev1.Service]{
		defaults: defaultService, allocates: allocateService, prepares: prepareService, checksSpec: validateService, checksStatus: validateServiceStatus,
	},
	model: modelOf[*corev1.Service, *api.Service, spec.Service]{
		kind: spec.KindService, manifest: func(service spec.Service) spec.Manifest { return service.Manifest },
		overlay: overlayService,
		report:  func(*Server, *corev1.Service, *api.Service) {}, // Its balancer is always simulated, so overlay has it.
		absorb: func(_ *Server, service *api.Service, in *corev1.Service, _ *api.Service) {
			service.Balanced = len(in.Status.LoadBalancer.Ingress) > 0
		},
		sameSpec: func(in, old *corev1.Service) bool { return sameOnWire(&in.Spec, &old.Spec) },
	},
}

func overlayService(_ *Server, out *corev1.Service, service *api.Service, _ *corev1.PodTemplateSpec) {
	if service.Original == nil && len(out.Spec.Ports) == 0 {
		out.Spec.Ports = []corev1.ServicePort{{}}
	}
	if len(out.Spec.Ports) > 0 {
		out.Spec.Ports[0].Port = service.Port
	}
	if out.Spec.Type != corev1.ServiceTypeExternalName {
		out.Spec.Type, out.Spec.PublishNotReadyAddresses = corev1.ServiceType(service.Type), service.PublishNotReadyAddresses
	}
	if service.Selector != nil {
		out.Spec.Selector = service.Selector
	}
	defaultServiceSpec(&out.Spec)
	allocate(&out.Spec, service.Key)
	if balancer := &out.Status.LoadBalancer; !service.Balanced {
		balancer.Ingress = nil
	} else if len(balancer.Ingress) == 0 {
		balancer.Ingress = []corev1.LoadBalancerIngress{{IP: address("198.18", service.Key), IPMode: new(corev1.LoadBalancerIPModeVIP)}}
	}
}

func defaultService(service *corev1.Service) {
	defaultServiceSpec(&service.Spec)
	for i, ingress := range service.Status.LoadBalancer.Ingress {
		if ingress.IP != "" && service.Spec.Type == corev1.ServiceTypeLoadBalancer {
			fill(&service.Status.LoadBalancer.Ingress[i].IPMode, new(corev1.LoadBalancerIPModeVIP))
		}
	}
}

func defaultServiceSpec(s *corev1.ServiceSpec) {
	fill(&s.Type, corev1.ServiceTypeClusterIP)
	fill(&s.SessionAffinity, corev1.ServiceAffinityNone)
	for i := range s.Ports {
		port := &s.Ports[i]
		fill(&port.Protocol, corev1.ProtocolTCP)
		fill(&port.TargetPort, intstr.FromInt32(port.Port))
	}
	if hasNodePorts(s) {
		fill(&s.ExternalTrafficPolicy, corev1.ServiceExternalTrafficPolicyCluster)
	}
	if s.Type != corev1.ServiceTypeExternalName {
		fill(&s.InternalTrafficPolicy, new(corev1.ServiceInternalTrafficPolicyCluster))
	}
	if s.Type == corev1.ServiceTypeLoadBalancer {
		fill(&s.AllocateLoadBalancerNodePorts, new(true))
	}
}

func prepareService(service, old *corev1.Service) {
	if old != nil && old.Spec.Type == corev1.ServiceTypeLoadBalancer && service.Spec.Type != corev1.ServiceTypeLoadBalancer {
		service.Status.LoadBalancer = corev1.LoadBalancerStatus{}
	}
}

func validateService(service, old *corev1.Service) (errs field.ErrorList) {
	s := &service.Spec
	if len(s.Ports) == 0 && s.ClusterIP != corev1.ClusterIPNone && s.Type != corev1.ServiceTypeExternalName {
		errs = append(errs, field.Required(specPath.Child("ports"), ""))
	}
	for i, port := range s.Ports {
		at := specPath.Child("ports").Index(i)
		for _, problem := range names.IsValidPortNum(int(port.Port)) {
			errs = append(errs, field.Invalid(at.Child("port"), port.Port, problem))
		}
		if port.Name == "" && len(s.Ports) > 1 {
			errs = append(errs, field.Required(at.Child("name"), ""))
		} else if slices.ContainsFunc(s.Ports[:i], func(earlier corev1.ServicePort) bool {
			return earlier.Name == port.Name || (earlier.Port == port.Port && earlier.Protocol == port.Protocol)
		}) {
			errs = append(errs, field.Duplicate(at, port))
		}
		if port.NodePort != 0 && !hasNodePorts(s) {
			errs = append(errs, field.Forbidden(at.Child("nodePort"), "may not be used when `type` is 'ClusterIP'"))
		}
	}
	if s.ClusterIP == corev1.ClusterIPNone && hasNodePorts(s) {
		errs = append(errs, field.Invalid(specPath.Child("clusterIPs").Index(0), s.ClusterIP, "may not be set to 'None' for "+string(s.Type)+" services"))
	}
	if old != nil && old.Spec.ClusterIP != "" && s.ClusterIP != "" && s.ClusterIP != old.Spec.ClusterIP {
		errs = append(errs, field.Invalid(specPath.Child("clusterIPs").Index(0), s.ClusterIPs, "may not change once set"))
	}
	return errs
}

func validateServiceStatus(service *corev1.Service) field.ErrorList {
	if service.Spec.Type == corev1.ServiceTypeLoadBalancer || len(service.Status.LoadBalancer.Ingress) == 0 {
		return nil
	}
	return field.ErrorList{field.Forbidden(field.NewPath("status", "loadBalancer", "ingress"), "may only be used when `spec.type` is 'LoadBalancer'")}
}
