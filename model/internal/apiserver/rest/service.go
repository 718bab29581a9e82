package rest

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/apiserver/api"
)

// Each Service has its own block of the node ports.
const (
	firstNodePort   = 30000
	nodePorts       = 2768
	portsPerService = 16
)

func hasNodePorts(s *corev1.ServiceSpec) bool {
	return s.Type == corev1.ServiceTypeNodePort || s.Type == corev1.ServiceTypeLoadBalancer
}

func defaultService(s *corev1.ServiceSpec) {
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

// allocate gives a Service the address and node ports that it lacks.
func allocate(s *corev1.ServiceSpec, key *api.Key) {
	if s.Type == corev1.ServiceTypeExternalName {
		return
	}
	fill(&s.ClusterIP, address("10.96", key))
	s.ClusterIPs, s.IPFamilies = []string{s.ClusterIP}, []corev1.IPFamily{corev1.IPv4Protocol}
	if s.ClusterIP == corev1.ClusterIPNone && len(s.Selector) == 0 {
		fill(&s.IPFamilyPolicy, new(corev1.IPFamilyPolicyRequireDualStack))
	}
	fill(&s.IPFamilyPolicy, new(corev1.IPFamilyPolicySingleStack))
	if !hasNodePorts(s) || (s.AllocateLoadBalancerNodePorts != nil && !*s.AllocateLoadBalancerNodePorts) {
		return
	}
	taken := map[int32]bool{0: true}
	for _, port := range s.Ports {
		taken[port.NodePort] = true
	}
	next := key.Index * portsPerService
	for i := range s.Ports {
		for port := &s.Ports[i]; port.NodePort == 0; next++ {
			if n := int32(firstNodePort + next%nodePorts); !taken[n] || len(s.Ports) >= nodePorts {
				port.NodePort = n
			}
		}
	}
}

// inherit stands for patchAllocatedValues and dropTypeDependentFields: an update
// keeps what was allocated, for as long as the type has a use for it.
func inherit(service, old *corev1.Service) {
	s, was := &service.Spec, &old.Spec
	if s.Type != corev1.ServiceTypeExternalName {
		fill(&s.ClusterIP, was.ClusterIP)
	} else if s.ClusterIP == was.ClusterIP {
		s.ClusterIP, s.ClusterIPs, s.IPFamilies, s.IPFamilyPolicy, s.InternalTrafficPolicy = "", nil, nil, nil, nil
	}
	for i := range s.Ports {
		port := &s.Ports[i]
		for _, before := range was.Ports {
			if hasNodePorts(s) && before.Name == port.Name {
				fill(&port.NodePort, before.NodePort)
			} else if !hasNodePorts(s) && before.NodePort == port.NodePort {
				port.NodePort = 0
			}
		}
	}
	if !hasNodePorts(s) && hasNodePorts(was) {
		s.ExternalTrafficPolicy = ""
	}
	if s.Type != corev1.ServiceTypeLoadBalancer && was.Type == corev1.ServiceTypeLoadBalancer {
		s.AllocateLoadBalancerNodePorts, service.Status.LoadBalancer = nil, corev1.LoadBalancerStatus{}
	}
}
