package cri

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// failingProbe is one kind of probe of all of a pod's containers.
type failingProbe struct {
	pod   api.UID
	probe spec.ProbeKind
}

// SetUnhealthy begins or ends a fault that makes one of a pod's probes fail, in its present
// containers and in those that replace them. Faults may overlap.
func (r *Runtime) SetUnhealthy(pod api.UID, probe spec.ProbeKind, unhealthy bool) {
	failing := failingProbe{pod, probe}
	i := slices.Index(r.failing, failing)
	switch {
	case unhealthy:
		r.failing = append(r.failing, failing)
	case i >= 0:
		r.failing = slices.Delete(r.failing, i, i+1)
	}
	for _, c := range r.containers {
		if c.Pod.UID != pod {
			continue
		}
		r.adopt(c)
		if c.sandbox != nil {
			c.sandbox.healthChanged()
		}
	}
	if r.HealthChanged != nil {
		r.HealthChanged(pod)
	}
}

// Unhealthy reports whether a fault makes one of a pod's probes fail.
func (r *Runtime) Unhealthy(pod api.UID, probe spec.ProbeKind) bool {
	return slices.Contains(r.failing, failingProbe{pod, probe})
}

func (s *Sandbox) healthChanged() {
	was := s.whole.Ready
	s.sumUp()
	switch {
	case s.whole.Ready && !was:
		s.becameReady(s.members[0])
	case was && !s.whole.Ready:
		s.emit(s.members[0], spec.PodUnready, unreadyPhrase)
	}
}

// Probe runs a probe of the member, and reports whether it succeeded.
func (m *Member) Probe(probe spec.ProbeKind) bool {
	passes := m.Passes(probe)
	if !passes && probe != spec.ReadinessProbe && !m.Gone {
		m.probeFailed, m.sandbox.whole.ProbeFailed = true, true
	}
	return passes
}

// Passes reports whether a probe of the member would succeed now.
func (m *Member) Passes(probe spec.ProbeKind) bool {
	return m.Ready && !m.Gone && !m.sandbox.runtime.Unhealthy(m.Pod.UID, probe)
}
