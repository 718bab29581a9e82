package api

import (
	"time"

	"example.com/simrun/scenarios/spec"
)

// Build turns a declared object into one that can be stored.
func (s *Store) Build(declared spec.Object) Object {
	meta := Meta{Key: s.Key(declared.Ref())}
	switch o := declared.(type) {
	case spec.Node:
		meta.Labels = o.Labels
		return &Node{Meta: meta, Capacity: o.Capacity, MaxPods: o.MaxPods, Unschedulable: o.Unschedulable}
	case spec.Pod:
		meta.Labels, meta.Original = o.Template.Labels, o.Manifest
		return &Pod{Meta: meta, Template: NewTemplate(o.Template, o.Manifest), Node: o.Node}
	case spec.ReplicaSet:
		meta.Labels, meta.Original = o.Template.Labels, o.Manifest
		return &ReplicaSet{Meta: meta, Replicated: replicated(o.Workload)}
	case spec.Deployment:
		meta.Labels, meta.Original = o.Template.Labels, o.Manifest
		return &Deployment{Meta: meta, Spec: &DeploymentSpec{
			Replicated: replicated(o.Workload), Strategy: o.Strategy, Paused: o.Paused,
			MaxSurge: o.MaxSurge, MaxUnavailable: o.MaxUnavailable, HistoryLimit: o.RevisionHistoryLimit,
		}}
	case spec.Service:
		meta.Original = o.Manifest
		return &Service{Meta: meta, Port: o.Port, Type: o.Type}
	case spec.Other:
		meta.Original = o.Manifest
	}
	return &Other{Meta: meta}
}

func replicated(w spec.Workload) Replicated {
	return Replicated{
		Replicas: w.Replicas, Selector: w.Selector, Template: NewTemplate(w.Template, w.Manifest),
		MinReady: time.Duration(w.MinReadySeconds) * time.Second,
	}
}
