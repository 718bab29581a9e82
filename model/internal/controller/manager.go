package controller

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/scenarios/spec"
)

// Manager stands for the controller manager's SharedInformerFactory. It is a process
// of its own, which starts before the controllers and never dies without them.
type Manager struct {
	host *Host
	// informers is those of the present life.
	informers []*clientgo.Informer
}

// Definition describes the process.
func (m *Manager) Definition() *Definition {
	return &Definition{Name: spec.ControllerManager, Install: func(host *Host) Starter {
		return func(bool) Controller {
			m.host, m.informers = host, nil
			return m
		}
	}}
}

// Informer returns the one informer of a kind.
func (m *Manager) Informer(kind spec.Kind) *clientgo.Informer {
	for _, inf := range m.informers {
		if inf.Topic().Kind == kind {
			return inf
		}
	}
	inf := m.host.newInformer(kind)
	m.informers = append(m.informers, inf)
	return inf
}

func (h *Host) newInformer(kind spec.Kind) *clientgo.Informer {
	return clientgo.NewInformer(h.Config, h.Feed(api.ResourceOf(kind)), h.Store().Topic(kind))
}

// Caches implements [Controller].
func (m *Manager) Caches() []api.Cache { return cachesOf(m.informers) }

// cachesOf leaves out leases: one is always about to change, so their cache never converges.
func cachesOf(informers []*clientgo.Informer) (caches []api.Cache) {
	for _, inf := range informers {
		if inf.Topic().Kind != api.KindLease {
			caches = append(caches, inf)
		}
	}
	return caches
}

// Current implements [Controller]. Each controller answers for the informers that it reads.
func (*Manager) Current() bool { return true }

// Idle implements [Controller], as Current does.
func (*Manager) Idle() bool { return true }

// Retrying implements [Controller].
func (*Manager) Retrying(*api.Key) bool { return false }
