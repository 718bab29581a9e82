package api

import (
	"fmt"

	"example.com/simrun/scenarios/spec"
)

// Service is a Service. As upstream, it never raises its generation.
type Service struct {
	Meta
	Port int32
	Type spec.ServiceType
	// Balanced is set once status.loadBalancer has an address.
	Balanced bool
}

func buildService(m Meta, declared spec.Object) Object {
	s := declared.(spec.Service)
	m.Original = s.Manifest
	return &Service{Meta: m, Port: s.Port, Type: s.Type}
}

// Clone implements [Object].
func (s *Service) Clone() Object { return Copy(s) }

func (s *Service) replicas() int { return 0 }

func (s *Service) sameSpec(Object) bool { return true }

func (s *Service) takeSpec(built Object) {
	from := As[*Service](built)
	s.Port, s.Type = from.Port, from.Type
}

func (s *Service) set(change spec.Change) {
	switch c := change.(type) {
	case spec.SetPort:
		s.Port = int32(c)
	case spec.SetType:
		s.Type = spec.ServiceType(c)
	}
}

func (s *Service) describe() string { return fmt.Sprintf("%s on port %d", s.Type, s.Port) }

func (s *Service) describeUpdate(Object) string { return "" }
