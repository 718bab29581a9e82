package controlplane

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
)

const (
	// leaseRenewal is a kubelet's period, and so the most that a failed request costs its lease.
	leaseRenewal = 10 * time.Second
	// safeAbsence leaves a node within its 50s of grace, with a renewal's time on either side.
	safeAbsence = 30 * time.Second
)

// survey is what a scenario can ask of the control plane, read off before it is played.
// It errs towards starting a controller.
type survey struct {
	scenario *spec.Scenario
	// kinds is those whose objects may exist, but for nodes and pods that come with a node.
	kinds     []spec.Kind
	manifests []spec.Manifest
	// named is what the steps' faults and triggers are aimed at.
	named []spec.Pattern
	// absence is the most that a node's lease can go unrenewed.
	absence time.Duration

	nodeEdits, nodeDeletes, reboots, cascades, balancers bool

	// involved is the components to start, in the order of their table.
	involved []*component
}

func surveyOf(scenario *spec.Scenario) *survey {
	s := &survey{scenario: scenario}
	for _, object := range scenario.Objects {
		s.declare(object)
	}
	for _, step := range scenario.Steps {
		s.step(step)
	}
	s.balancers = s.balancers || s.names(spec.ServiceController)
	for more := true; more; {
		known := len(s.kinds) + len(s.involved)
		s.involved = slices.DeleteFunc(slices.Clone(components), func(c *component) bool { return !s.involves(c) })
		for _, c := range s.involved {
			s.expect(c.makes...)
		}
		more = len(s.kinds)+len(s.involved) > known
	}
	return s
}

func (s *survey) expect(kinds ...spec.Kind) {
	for _, kind := range kinds {
		if !s.has(kind) {
			s.kinds = append(s.kinds, kind)
		}
	}
}

func (s *survey) has(kind spec.Kind) bool { return slices.Contains(s.kinds, kind) }

func (s *survey) declare(object spec.Object) {
	s.manifests = append(s.manifests, manifestOf(object))
	switch o := object.(type) {
	case spec.Node:
		s.nodeEdits = true
		return
	case spec.Pod:
		if o.Node != "" {
			return
		}
	case spec.Service:
		s.balancers = s.balancers || o.Type == spec.LoadBalancer
	}
	s.expect(object.Ref().Kind)
}

// manifestOf is nil for a short list's object, and for a Node, which keeps none.
func manifestOf(object spec.Object) spec.Manifest {
	switch o := object.(type) {
	case spec.Pod:
		return o.Manifest
	case spec.Service:
		return o.Manifest
	case spec.PodDisruptionBudget:
		return o.Manifest
	case spec.Other:
		return o.Manifest
	}
	return api.DeclaredWorkload(object).Manifest
}

func (s *survey) step(step spec.Step) {
	if step.When != nil && step.When.Actor != "*" {
		s.named = append(s.named, step.When.Actor)
	}
	s.named = append(s.named, controller.TargetOf(step.Action))
	switch a := step.Action.(type) {
	case spec.Create:
		s.declare(a.Object)
	case spec.Apply:
		for _, object := range a.Objects {
			s.declare(object)
		}
	case spec.Set:
		s.nodeEdits = s.nodeEdits || a.Target.Ref.Kind == spec.KindNode
		s.balancers = s.balancers || slices.ContainsFunc(a.Changes, mayAskForBalancer)
	case spec.Delete:
		s.nodeDeletes = s.nodeDeletes || a.Target.Ref.Kind == spec.KindNode
		s.cascades = s.cascades || a.Cascade == spec.Foreground || a.Cascade == spec.Orphan
	case spec.Drain:
		s.nodeEdits = true
	case spec.Disruption:
		s.reboots = s.reboots || a.Kind == spec.VerbReboot
		if a.Target == spec.APIServer || a.Kind == spec.VerbOutage || a.Kind == spec.VerbPartition || s.reachesKubelet(a.Target) {
			s.absence += min(a.For, s.scenario.Duration)
		}
		if a.Target == spec.APIServer { // The manager's back-off can keep its watch of leases down for as long again.
			s.absence += min(a.For, s.scenario.Duration)
		}
	case spec.Fail:
		if s.reachesKubelet(a.Process) && (a.Resource == "" || a.Resource == spec.Leases) {
			s.absence += time.Duration(min(a.Count, int(safeAbsence/leaseRenewal))) * leaseRenewal
		}
	}
}

func mayAskForBalancer(change spec.Change) bool {
	fields, _ := change.(spec.SetFields)
	serviceType, _ := change.(spec.SetType)
	return spec.ServiceType(serviceType) == spec.LoadBalancer || strings.Contains(string(fields), string(spec.LoadBalancer))
}

// reachesKubelet leaves out a kubelet's feeds, on which its heartbeats do not depend.
func (s *survey) reachesKubelet(target spec.Pattern) bool {
	return slices.ContainsFunc(s.scenario.Nodes, func(n spec.Node) bool {
		return target.Match(truth.Kubelet(n.Name)) || target.Match(truth.Kubelet(n.Name)+"/loop")
	})
}

// names reports whether a step names a process, its workers or one of its feeds.
func (s *survey) names(process string) bool {
	return slices.ContainsFunc(s.named, func(target spec.Pattern) bool { return ownerOf(target).Match(process) })
}

func (s *survey) mentions(fields ...string) bool {
	return slices.ContainsFunc(s.manifests, func(m spec.Manifest) bool {
		return slices.ContainsFunc(fields, func(field string) bool { return bytes.Contains(m, []byte(`"`+field+`"`)) })
	})
}

func (s *survey) involves(c *component) bool {
	return s.has(c.keeps) || s.names(c.process) || (c.involved != nil && c.involved(s))
}

// nodesMayAil reports whether a node may be tainted, or be thought lost.
func (s *survey) nodesMayAil() bool {
	misled := slices.ContainsFunc(s.named, func(target spec.Pattern) bool {
		return target.Match(spec.ControllerManager+"/"+string(spec.Leases)) || target.Match(spec.ControllerManager+"/"+string(spec.Nodes))
	})
	tainted := slices.ContainsFunc(s.scenario.Nodes, func(n spec.Node) bool { return len(n.Taints) > 0 })
	return s.absence >= safeAbsence || s.nodeEdits || s.nodeDeletes || s.reboots || tainted || misled || s.names(spec.NodeLifecycleController)
}

// podsMayStrand reports whether a pod may be left with no kubelet to end it: on a node
// that is gone or out of service, or deleted with a Job's finalizer and no node.
func (s *survey) podsMayStrand() bool { return s.nodeDeletes || s.nodeEdits || s.has(spec.KindJob) }

func (s *survey) hasClaims() bool {
	return s.mentions("persistentVolumeClaim", "ephemeral", "volumeClaimTemplates")
}

func (s *survey) mayLeaveGarbage() bool {
	owns := slices.ContainsFunc(s.involved, func(c *component) bool { return len(c.makes) > 0 })
	return owns || s.cascades || s.nodeDeletes || s.mentions("ownerReferences")
}

// processes lists those to start, the manager before its controllers.
func (s *survey) processes() (names []string) {
	for _, c := range s.involved {
		names = append(names, c.process)
	}
	names = slices.Compact(names)
	if s.names(spec.ControllerManager) || slices.ContainsFunc(names, func(name string) bool { return name != spec.Scheduler }) {
		names = slices.Insert(names, 0, spec.ControllerManager)
	}
	return names
}
