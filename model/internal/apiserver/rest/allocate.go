package rest

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
)

// Each Service has its own block of the node ports.
const (
	firstNodePort   = 30000
	nodePorts       = 2768
	portsPerService = 16
)

// address is an IP address that no other object of the kind has.
func address(network string, key *api.Key) string {
	n := key.Index + 2
	return fmt.Sprintf("%s.%d.%d", network, n>>8&0xff, n&0xff)
}

func hasNodePorts(s *corev1.ServiceSpec) bool {
	return s.Type == corev1.ServiceTypeNodePort || s.Type == corev1.ServiceTypeLoadBalancer
}

// needsHealthCheck reports whether a Service has a node port for its balancer's checks.
func needsHealthCheck(s *corev1.ServiceSpec) bool {
	return s.Type == corev1.ServiceTypeLoadBalancer && s.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal
}

func allocateService(key *api.Key, service, old *corev1.Service) {
	if old != nil {
		inherit(&service.Spec, &old.Spec)
	}
	allocate(&service.Spec, key)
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
	var wanted []*int32
	if hasNodePorts(s) && (s.AllocateLoadBalancerNodePorts == nil || *s.AllocateLoadBalancerNodePorts) {
		for i := range s.Ports {
			wanted = append(wanted, &s.Ports[i].NodePort)
		}
	}
	if needsHealthCheck(s) {
		wanted = append(wanted, &s.HealthCheckNodePort)
	}
	taken := map[int32]bool{}
	for _, port := range wanted {
		taken[*port] = true
	}
	next := key.Index * portsPerService
	for _, port := range wanted {
		for ; *port == 0; next++ {
			if n := int32(firstNodePort + next%nodePorts); !taken[n] || len(wanted) >= nodePorts {
				*port = n
			}
		}
	}
}

// inherit stands for patchAllocatedValues and dropTypeDependentFields: an update
// keeps what was allocated, for as long as the type has a use for it.
func inherit(s, was *corev1.ServiceSpec) {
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
		s.AllocateLoadBalancerNodePorts = nil
	}
	if needsHealthCheck(s) {
		fill(&s.HealthCheckNodePort, was.HealthCheckNodePort)
	} else if s.HealthCheckNodePort == was.HealthCheckNodePort {
		s.HealthCheckNodePort = 0
	}
}
