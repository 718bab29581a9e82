// Package kind holds what the generator and the shrinker know of each kind of object.
package kind

import (
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/spec"
)

// Kind describes one kind. Its functions are given only objects of that kind.
type Kind struct {
	// Controllers is the processes that act on it, or on what is made for it.
	Controllers []Controller
	// Changes is what a generated step may set on one that is not a workload.
	Changes []spec.Change
	// Paused is set only for a workload that rolls its pods out, and can roll back.
	Paused func(spec.Object) bool
	// Plainer lists edits that take a feature of the kind's own away, the mildest first.
	// Each is made on top of those before it.
	Plainer []func(spec.Object) spec.Object

	// workload is set only for a workload. It returns an edited copy.
	workload func(spec.Object, func(*spec.Workload)) spec.Object
}

// Controller is a process, with the feeds that carry anything. The busiest comes first.
type Controller struct {
	Process string
	Feeds   []spec.Resource
}

func controller(process string, feeds ...spec.Resource) Controller { return Controller{process, feeds} }

var (
	scheduler   = controller(spec.Scheduler, spec.Pods, spec.Nodes)
	replicaSets = controller(spec.ReplicaSetController, spec.Pods, spec.ReplicaSets)

	// Images is those that generated steps set.
	Images = []spec.Change{spec.SetImage("v2"), spec.SetImage("v3"), spec.SetImage("v1")}
)

// kinds has each of [spec.Kinds]. The generator draws from the lists in their order, so
// a change to one changes what a seed means.
var kinds = map[spec.Kind]Kind{
	spec.KindNode: {},
	spec.KindPod:  {Changes: Images},
	spec.KindService: {
		Controllers: []Controller{controller(spec.ServiceController, spec.Services)},
		Changes:     []spec.Change{spec.SetPort(81), spec.SetPort(82)},
	},
	spec.KindReplicationController: {
		Controllers: []Controller{controller(spec.ReplicaSetController, spec.Pods, spec.ReplicationControllers), scheduler},
		workload:    within(func(r *spec.ReplicaSet) *spec.Workload { return &r.Workload }),
	},
	spec.KindReplicaSet: {
		Controllers: []Controller{replicaSets, scheduler},
		workload:    within(func(r *spec.ReplicaSet) *spec.Workload { return &r.Workload }),
	},
	spec.KindDeployment: {
		Controllers: []Controller{controller(spec.DeploymentController, spec.Pods, spec.ReplicaSets, spec.Deployments), replicaSets, scheduler},
		workload:    within(func(d *spec.Deployment) *spec.Workload { return &d.Workload }),
		Paused:      func(o spec.Object) bool { return o.(spec.Deployment).Paused },
		Plainer: []func(spec.Object) spec.Object{
			editing(func(d *spec.Deployment) { d.History = nil }),
			editing(func(d *spec.Deployment) {
				quarter := intstr.FromString("25%")
				d.Strategy, d.MaxSurge, d.MaxUnavailable = spec.RollingUpdate, quarter, quarter
			}),
		},
	},
}

// realOnly has the controllers of the kinds that only the real engine plays.
var realOnly = map[spec.Kind][]string{
	"statefulset.apps":           {"statefulset-controller", spec.Scheduler},
	"daemonset.apps":             {"daemonset-controller", spec.Scheduler},
	"job.batch":                  {"job-controller", spec.Scheduler},
	"cronjob.batch":              {"cronjob-controller", "job-controller", spec.Scheduler},
	"poddisruptionbudget.policy": {"disruption-controller"},
}

// RealControllers is Kind.Controllers for an object that only the real engine plays.
func RealControllers(o spec.Object) (controllers []Controller) {
	for _, process := range realOnly[o.Ref().Kind] {
		controllers = append(controllers, controller(process, spec.Feeds(process)...))
	}
	return controllers
}

// editing makes an edit in place into one that returns a copy.
func editing[T spec.Object](edit func(*T)) func(spec.Object) spec.Object {
	return func(o spec.Object) spec.Object {
		edited := o.(T)
		edit(&edited)
		return edited
	}
}

func within[T spec.Object](workload func(*T) *spec.Workload) func(spec.Object, func(*spec.Workload)) spec.Object {
	return func(o spec.Object, edit func(*spec.Workload)) spec.Object {
		return editing(func(object *T) { edit(workload(object)) })(o)
	}
}

// Of describes an object's kind. For one with no model, it returns the zero Kind and false.
func Of(o spec.Object) (k Kind, modelled bool) {
	if _, other := o.(spec.Other); other {
		return Kind{}, false
	}
	k, modelled = kinds[o.Ref().Kind]
	return k, modelled
}

// IsWorkload reports whether the kind has replicas and a pod template.
func (k Kind) IsWorkload() bool { return k.workload != nil }

// Workload returns what an object has of a workload, which is zero if it is none.
func Workload(o spec.Object) (w spec.Workload) {
	if k, _ := Of(o); k.IsWorkload() {
		k.workload(o, func(own *spec.Workload) { w = *own })
	}
	return w
}

// WithWorkload edits a copy of a workload, unless it is held as a manifest. It returns
// any other object as it is.
func WithWorkload(o spec.Object, edit func(*spec.Workload)) spec.Object {
	k, _ := Of(o)
	if !k.IsWorkload() || Workload(o).Manifest != nil {
		return o
	}
	return k.workload(o, edit)
}

// WithTemplate is the same for the template of a pod or a workload.
func WithTemplate(o spec.Object, edit func(*spec.Template)) spec.Object {
	if pod, ok := o.(spec.Pod); ok && pod.Manifest == nil {
		edit(&pod.Template)
		return pod
	}
	return WithWorkload(o, func(w *spec.Workload) { edit(&w.Template) })
}
