package format

import (
	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/spec"
)

var serviceKind = describe(kindForm{
	kind: spec.KindService, resource: spec.Services, spellings: []string{"svc"}, phrase: "a service", list: "services",
	fields: serviceFields, wants: codec.Table[[]spec.Want]{wantCount(spec.FieldBalancers, "Load balancers that exist for it")}, build: buildService,
	flatten: flattening(flattenService),
})

var serviceFields = objectTable{
	namespaceField,
	settable[spec.SetPort]("port", "The Service's port", codec.Port, func(f *objectForm) *int32 { return &f.port }),
	settable[spec.SetType]("type", "Whether it needs a load balancer", codec.Keyword("type", spec.LoadBalancer, spec.ClusterIP, spec.NodePort),
		func(f *objectForm) *spec.ServiceType { return &f.serviceType }),
}

func buildService(_ *reader, f objectForm, _ codec.Record) []spec.Object {
	return []spec.Object{spec.Service{Namespace: f.namespace, Name: f.name, Port: f.port, Type: f.serviceType}}
}

func flattenService(s spec.Service, f *objectForm) { f.port, f.serviceType = s.Port, s.Type }
