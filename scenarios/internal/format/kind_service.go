package format

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/spec"
)

var serviceKind = describe(kindForm{
	kind: spec.KindService, resource: spec.Services, spellings: []string{"svc"}, phrase: "a service", list: "services",
	fields: serviceFields, wants: serviceWants, build: buildService,
	flatten: flattening(flattenService),
})

var serviceWants = slices.Concat(codec.Table[[]spec.Want]{wantCount(spec.FieldBalancers, "Load balancers that exist for it")}, endpointWants)

var serviceSelectorValue = codec.TextOrMapping(
	codec.Scalar("labels such as {app: web}", codec.Typed("string"), parseLabels, codec.WriteLabels), codec.Labels, func(labels.Set) bool { return false })

func parseLabels(text string) (labels.Set, error) { return labels.ConvertSelectorToLabelsMap(text) }

var serviceFields = objectTable{
	namespaceField,
	settable[spec.SetPort]("port", "The Service's port", codec.Port, func(f *objectForm) *int32 { return &f.port }),
	settable[spec.SetType]("type", "Whether it needs a load balancer", codec.Keyword("type", spec.LoadBalancer, spec.ClusterIP, spec.NodePort),
		func(f *objectForm) *spec.ServiceType { return &f.serviceType }),
	settable[spec.SetSelector]("selector", "The labels of the pods that are its endpoints", serviceSelectorValue,
		func(f *objectForm) *labels.Set { return &f.serviceSelector }),
	settable[spec.SetPublishNotReadyAddresses]("publishNotReadyAddresses", "Makes every endpoint count as ready", codec.Bool,
		func(f *objectForm) *bool { return &f.publishNotReady }),
}

func buildService(_ *reader, f objectForm, _ codec.Record) []spec.Object {
	s := spec.Service{Namespace: f.namespace, Name: f.name, Port: f.port, Type: f.serviceType, PublishNotReadyAddresses: f.publishNotReady}
	if len(f.serviceSelector) > 0 {
		s.Selector = f.serviceSelector
	}
	return []spec.Object{s}
}

func flattenService(s spec.Service, f *objectForm) {
	f.port, f.serviceType, f.serviceSelector, f.publishNotReady = s.Port, s.Type, s.Selector, s.PublishNotReadyAddresses
}
