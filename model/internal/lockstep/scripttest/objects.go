package scripttest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/lockstep"
	"example.com/simrun/scenarios/spec"
)

func (s *stage) key(path string) *api.Key {
	kind, name, _ := strings.Cut(path, "/")
	ref := spec.Ref{Kind: spec.Kind(kind), Namespace: spec.DefaultNamespace, Name: s.transcript.realName(name)}
	if ref.Kind == spec.KindNode {
		ref.Namespace = ""
	}
	return s.Store.Key(ref)
}

// declare gives an object its defaults. A workload selects the label app=NAME.
func declare(ref spec.Ref) spec.Object {
	app := labels.Set{"app": ref.Name}
	template := spec.Template{Labels: app, Image: "v1", Grace: spec.DefaultGrace}
	workload := spec.Workload{Namespace: ref.Namespace, Name: ref.Name, Replicas: 1, Selector: app.AsSelector(), Template: template}
	switch ref.Kind {
	case spec.KindPod:
		return spec.Pod{Namespace: ref.Namespace, Name: ref.Name, Template: template}
	case spec.KindNode:
		return spec.Node{Name: ref.Name, MaxPods: spec.DefaultMaxPods}
	case spec.KindService:
		return spec.Service{Namespace: ref.Namespace, Name: ref.Name, Port: 80, Type: spec.LoadBalancer}
	case spec.KindDeployment:
		return spec.Deployment{Workload: workload, Strategy: spec.RollingUpdate, MaxSurge: intstr.FromInt32(1), RevisionHistoryLimit: 10}
	}
	return spec.ReplicaSet{Workload: workload, Kind: ref.Kind}
}

func (s *stage) create(args []string) {
	object := s.Store.Build(declare(s.key(args[0]).Ref))
	s.setFields(object, args[1:])
	_, err := s.Store.Create(lockstep.User, object)
	s.check(err)
}

func (s *stage) set(args []string) {
	s.check(s.Edit(s.key(args[0]), func(o api.Object) { s.setFields(o, args[1:]) }))
}

func (s *stage) delete(args []string) {
	var options api.DeleteOptions
	if slices.Contains(args, "force") {
		options = api.Force(0)
	} else if len(args) > 1 {
		options.Cascade = spec.Cascade(args[1])
	}
	_, err := s.Store.Delete(lockstep.User, s.key(args[0]), options)
	s.check(err)
}

func (s *stage) setFields(object api.Object, fields []string) {
	for _, field := range fields {
		name, value, _ := strings.Cut(field, "=")
		known := s.setMeta(object.Metadata(), name, value)
		switch o := object.(type) {
		case *api.Pod:
			known = known || s.setPod(o, name, value)
		case *api.ReplicaSet:
			known = known || s.setReplicated(&o.Replicated, name, value)
		case *api.Deployment:
			o.Spec = api.Copy(o.Spec)
			known = known || s.setDeployment(o.Spec, name, value)
		case *api.Service:
			known = known || s.setService(o, name, value)
		case *api.Node:
			known = known || s.setNode(o, name, value)
		}
		if !known {
			s.t.Fatalf("%s has no field %q", object.Metadata().Key.Path, name)
		}
	}
}

func (s *stage) setMeta(m *api.Meta, name, value string) bool {
	switch name {
	case "app":
		m.Labels = labels.Set{"app": value}
	case "owner": // The first is the controller.
		owner := s.Store.Get(s.key(value)).Metadata().AsController()[0]
		owner.Controller = len(m.Owners) == 0
		m.Owners = append(slices.Clip(m.Owners), owner)
	default:
		return false
	}
	return true
}

func (s *stage) setPod(pod *api.Pod, name, value string) bool {
	switch name {
	case "node":
		pod.Node = value
	case "running":
		pod.Status.Phase = api.Running
	case "failed":
		pod.Status = api.PodStatus{Phase: api.Failed}
	case "ready":
		pod.Status = api.ReadyStatus(pod.Template, s.Kernel.Elapsed())
	case "restarts":
		pod.Status.SetContainer(0, api.ContainerStatus{Ready: pod.Status.Ready(), Restarts: int32(parsed(s, strconv.Atoi, value))})
	default:
		return s.setTemplate(&pod.Template, name, value)
	}
	return true
}

func (s *stage) setDeployment(d *api.DeploymentSpec, name, value string) bool {
	switch name {
	case "paused":
		d.Paused = parsed(s, strconv.ParseBool, value)
	case "history":
		d.HistoryLimit = parsed(s, strconv.Atoi, value)
	case "strategy":
		d.Strategy = spec.Strategy(value)
	case "maxSurge":
		d.MaxSurge = intstr.Parse(value)
	case "maxUnavailable":
		d.MaxUnavailable = intstr.Parse(value)
	default:
		return s.setReplicated(&d.Replicated, name, value)
	}
	return true
}

func (s *stage) setReplicated(r *api.Replicated, name, value string) bool {
	switch name {
	case "replicas":
		r.Replicas = parsed(s, strconv.Atoi, value)
	case "minReady":
		r.MinReady = parsed(s, time.ParseDuration, value)
	default:
		return s.setTemplate(&r.Template, name, value)
	}
	return true
}

func (s *stage) setTemplate(template **api.Template, name, value string) bool {
	t := (*template).Template
	switch name {
	case "image":
		t.Image = value
	case "cpu":
		t.Requests.MilliCPU = int64(parsed(s, strconv.Atoi, value))
	case "hostPort":
		t.HostPorts = []int32{int32(parsed(s, strconv.Atoi, value))}
	default:
		return false
	}
	*template = api.NewTemplate(t, nil)
	return true
}

func (s *stage) setService(service *api.Service, name, value string) bool {
	switch name {
	case "port":
		service.Port = int32(parsed(s, strconv.Atoi, value))
	case "type":
		service.Type = spec.ServiceType(value)
	default:
		return false
	}
	return true
}

func (s *stage) setNode(node *api.Node, name, value string) bool {
	switch name {
	case "cpu":
		node.Capacity.MilliCPU = int64(parsed(s, strconv.Atoi, value))
	case "unschedulable":
		node.Unschedulable = parsed(s, strconv.ParseBool, value)
	default:
		return false
	}
	return true
}

func describe(object api.Object) string {
	m := object.Metadata()
	text := m.Key.Path
	switch o := object.(type) {
	case *api.Pod:
		text += " " + o.Template.Image
	case *api.ReplicaSet:
		text += fmt.Sprintf(" %s, replicas %d", o.Template.Image, o.Replicas)
	}
	for _, owner := range m.Owners {
		text += ", of " + owner.Key.Path
	}
	for _, finalizer := range m.Finalizers {
		text += ", held by " + string(finalizer)
	}
	if m.Deleting() {
		text += ", terminating"
	}
	return text
}
