package spec

import (
	corev1 "k8s.io/api/core/v1"
)

// ServiceType says whether a Service needs a load balancer.
type ServiceType string

// The types of Service.
const (
	LoadBalancer ServiceType = "LoadBalancer"
	ClusterIP    ServiceType = "ClusterIP"
	NodePort     ServiceType = "NodePort"
)

// Service is a Service, of which only the load balancer is modelled.
type Service struct {
	Namespace, Name string
	Port            int32
	Type            ServiceType
	Manifest        Manifest
}

// Ref implements [Object].
func (s Service) Ref() Ref { return Ref{KindService, s.Namespace, s.Name} }

var serviceKind = describe(kindForm{
	kind: KindService, resource: Services, spellings: []string{"svc"}, phrase: "a service", list: "services",
	fields: serviceFields, wants: table[[]Want]{wantCount(FieldBalancers, "Load balancers that exist for it")}, build: buildService,
	apiKind: "Service", apiVersions: []string{"v1"}, convert: decoding((*conversion).service),
})

var serviceFields = objectTable{
	namespaceField,
	settable[SetPort]("port", "The Service's port", portValue, func(f *objectForm) *int32 { return &f.port }),
	settable[SetType]("type", "Whether it needs a load balancer", keywordValue("type", LoadBalancer, ClusterIP, NodePort),
		func(f *objectForm) *ServiceType { return &f.serviceType }),
}

func buildService(_ *reader, f objectForm, _ record) []Object {
	return []Object{Service{Namespace: f.namespace, Name: f.name, Port: f.port, Type: f.serviceType}}
}

func (s Service) flatten(f *objectForm) { f.port, f.serviceType = s.Port, s.Type }
func (s Service) kept() Manifest        { return s.Manifest }

func (c *conversion) service(o *kubeObject[corev1.ServiceSpec, unreadStatus]) Object {
	const externalName, httpPort = string(corev1.ServiceTypeExternalName), 80
	service := Service{Namespace: o.Metadata.Namespace, Name: o.Metadata.Name, Port: httpPort, Type: ClusterIP, Manifest: c.manifest}
	if t := c.keyword("spec.type", string(o.Spec.Type), string(ClusterIP), string(NodePort), string(LoadBalancer), externalName); t != externalName {
		service.Type = ServiceType(t)
	}
	if len(o.Spec.Ports) > 0 {
		service.Port = o.Spec.Ports[0].Port
		c.checkPort("spec.ports.0.port", service.Port)
	}
	c.record.label = "other Service"
	if service.Type == LoadBalancer {
		c.record.label = "LoadBalancer Service"
		c.skip("loadBalancerClass", o.Spec.LoadBalancerClass != nil)
	}
	return service
}
