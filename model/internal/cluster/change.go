package cluster

import (
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// overwrite gives a clone of a stored object the spec of a declared one.
func overwrite(stored, declared api.Object) {
	stored.Metadata().Labels = declared.Metadata().Labels
	switch o := stored.(type) {
	case *api.Pod:
		o.Template = api.As[*api.Pod](declared).Template
	case *api.ReplicaSet:
		o.Replicated = api.As[*api.ReplicaSet](declared).Replicated
	case *api.Deployment:
		o.Spec = api.As[*api.Deployment](declared).Spec
	case *api.Service:
		d := api.As[*api.Service](declared)
		o.Port, o.Type = d.Port, d.Type
	case *api.Node:
		d := api.As[*api.Node](declared)
		o.Capacity, o.MaxPods, o.Unschedulable = d.Capacity, d.MaxPods, d.Unschedulable
	}
}

// applyChanges carries out a set step on a clone of a stored object.
func applyChanges(object api.Object, changes []spec.Change) {
	if d := api.As[*api.Deployment](object); d != nil {
		d.Spec = api.Copy(d.Spec)
	}
	for _, change := range changes {
		switch o := object.(type) {
		case *api.Pod:
			o.Template = changeTemplate(o.Template, change)
			o.Labels = o.Template.Labels
		case *api.ReplicaSet:
			changeReplicated(&o.Replicated, change)
		case *api.Deployment:
			changeDeployment(o.Spec, change)
		case *api.Service:
			changeService(o, change)
		case *api.Node:
			changeNode(o, change)
		}
	}
}

func changeTemplate(old *api.Template, change spec.Change) *api.Template {
	t := old.Template
	switch c := change.(type) {
	case spec.SetImage:
		t.Image = string(c)
	case spec.SetCPU:
		t.Requests.MilliCPU = int64(c)
	case spec.SetMemory:
		t.Requests.Memory = int64(c)
	case spec.SetHostPorts:
		t.HostPorts = c
	case spec.SetNodeSelector:
		t.NodeSelector = labels.Set(c)
	case spec.SetGrace:
		t.Grace = time.Duration(c)
	case spec.SetConfig:
		t.Config = string(c)
	case spec.SetLabels:
		t.Labels = labels.Set(c)
	default:
		return old
	}
	return api.NewTemplate(t, old.Original)
}

func changeReplicated(r *api.Replicated, change spec.Change) {
	switch c := change.(type) {
	case spec.SetReplicas:
		r.Replicas = int(c)
	case spec.SetMinReadySeconds:
		r.MinReady = time.Duration(c) * time.Second
	default:
		r.Template = changeTemplate(r.Template, change)
	}
}

func changeDeployment(d *api.DeploymentSpec, change spec.Change) {
	switch c := change.(type) {
	case spec.SetPaused:
		d.Paused = bool(c)
	case spec.SetStrategy:
		d.Strategy = spec.Strategy(c)
	case spec.SetMaxSurge:
		d.MaxSurge = intstr.IntOrString(c)
	case spec.SetMaxUnavailable:
		d.MaxUnavailable = intstr.IntOrString(c)
	case spec.SetRevisionHistoryLimit:
		d.HistoryLimit = int(c)
	default:
		changeReplicated(&d.Replicated, change)
	}
}

func changeService(s *api.Service, change spec.Change) {
	switch c := change.(type) {
	case spec.SetPort:
		s.Port = int32(c)
	case spec.SetType:
		s.Type = spec.ServiceType(c)
	}
}

func changeNode(n *api.Node, change spec.Change) {
	switch c := change.(type) {
	case spec.SetLabels:
		n.Labels = labels.Set(c)
	case spec.SetCPU:
		n.Capacity.MilliCPU = int64(c)
	case spec.SetMemory:
		n.Capacity.Memory = int64(c)
	case spec.SetMaxPods:
		n.MaxPods = int(c)
	case spec.SetUnschedulable:
		n.Unschedulable = bool(c)
	}
}
