package api

import (
	"fmt"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/scenarios/spec"
)

// Service is a Service. As upstream, it never raises its generation.
type Service struct {
	Meta
	Port int32
	Type spec.ServiceType
	// Selector is nil for a Service that has no endpoints.
	Selector                 labels.Set
	PublishNotReadyAddresses bool
	// Balanced is set once status.loadBalancer has an address.
	Balanced bool
}

func buildService(m Meta, declared spec.Object) Object {
	s := declared.(spec.Service)
	m.Original = s.Manifest
	return &Service{Meta: m, Port: s.Port, Type: s.Type, Selector: s.Selector, PublishNotReadyAddresses: s.PublishNotReadyAddresses}
}

// Covers reports whether the Service selects a pod.
func (s *Service) Covers(pod *Pod) bool {
	return len(s.Selector) > 0 && s.Key.Namespace == pod.Key.Namespace && labels.ValidatedSetSelector(s.Selector).Matches(pod.Labels)
}

// Clone implements [Object].
func (s *Service) Clone() Object { return Copy(s) }

func (s *Service) replicas() int { return 0 }

func (s *Service) sameSpec(Object) bool { return true }

func (s *Service) takeSpec(built Object) {
	from := As[*Service](built)
	s.Port, s.Type, s.Selector, s.PublishNotReadyAddresses = from.Port, from.Type, from.Selector, from.PublishNotReadyAddresses
}

func (s *Service) set(change spec.Change) {
	switch c := change.(type) {
	case spec.SetPort:
		s.Port = int32(c)
	case spec.SetType:
		s.Type = spec.ServiceType(c)
	case spec.SetSelector:
		s.Selector = labels.Set(c)
	case spec.SetPublishNotReadyAddresses:
		s.PublishNotReadyAddresses = bool(c)
	}
}

func (s *Service) describe() string { return fmt.Sprintf("%s on port %d", s.Type, s.Port) }

func (s *Service) describeUpdate(Object) string { return "" }
