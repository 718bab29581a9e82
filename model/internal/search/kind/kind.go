// Package kind holds what the generator and the shrinker know of each kind of object.
package kind

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/spec"
)

// Kind describes one kind. Its functions are given only objects of that kind.
type Kind struct {
	// Controllers is the processes that act on it, or on what is made for it.
	Controllers []Controller
	// Today is the further ones that only today's releases have.
	Today []Controller
	// Changes is what a generated step may set, besides a workload's replicas and image.
	Changes []spec.Change
	// Scales is set for a workload that has replicas, and Rolls for one that follows its template.
	Scales, Rolls bool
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

func withAllFeeds(process string) Controller { return Controller{process, spec.Feeds(process)} }

var (
	scheduler   = controller(spec.Scheduler, spec.Pods, spec.Nodes)
	replicaSets = controller(spec.ReplicaSetController, spec.Pods, spec.ReplicaSets)

	collector = controller(spec.GarbageCollector, spec.Pods)
	// OfNodes is the controllers that act on the nodes of today's releases.
	OfNodes = []Controller{
		withAllFeeds(spec.NodeLifecycleController),
		withAllFeeds(spec.TaintEvictionController),
		withAllFeeds(spec.PodGarbageCollector),
		controller(spec.ControllerManager, spec.Pods, spec.Nodes),
	}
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
		Today:       []Controller{withAllFeeds(spec.EndpointSliceController)},
		Changes:     []spec.Change{spec.SetPort(81), spec.SetPort(82)},
	},
	spec.KindReplicationController: {
		Controllers: []Controller{controller(spec.ReplicaSetController, spec.Pods, spec.ReplicationControllers), scheduler},
		workload:    within(func(r *spec.ReplicaSet) *spec.Workload { return &r.Workload }),
		Today:       []Controller{collector},
		Scales:      true,
	},
	spec.KindReplicaSet: {
		Controllers: []Controller{replicaSets, scheduler},
		workload:    within(func(r *spec.ReplicaSet) *spec.Workload { return &r.Workload }),
		Today:       []Controller{collector},
		Scales:      true,
	},
	spec.KindDeployment: {
		Controllers: []Controller{controller(spec.DeploymentController, spec.Pods, spec.ReplicaSets, spec.Deployments), replicaSets, scheduler},
		workload:    within(func(d *spec.Deployment) *spec.Workload { return &d.Workload }),
		Today:       []Controller{collector},
		Scales:      true,
		Rolls:       true,
		Paused:      func(o spec.Object) bool { return o.(spec.Deployment).Paused },
		Plainer: []func(spec.Object) spec.Object{
			editing(func(d *spec.Deployment) { d.History = nil }),
			editing(func(d *spec.Deployment) {
				quarter := intstr.FromString("25%")
				d.Strategy, d.MaxSurge, d.MaxUnavailable = spec.RollingUpdate, quarter, quarter
			}),
		},
	},
	spec.KindStatefulSet: {
		Controllers: []Controller{withAllFeeds(spec.StatefulSetController), scheduler},
		Today:       []Controller{collector},
		Changes:     []spec.Change{spec.SetMinReadySeconds(10), spec.SetMinReadySeconds(0)},
		Scales:      true,
		Rolls:       true,
		workload:    within(func(s *spec.StatefulSet) *spec.Workload { return &s.Workload }),
		Plainer: []func(spec.Object) spec.Object{
			editing(func(s *spec.StatefulSet) { s.Partition, s.MaxUnavailable = 0, intstr.FromInt32(1) }),
			editing(func(s *spec.StatefulSet) {
				s.Strategy, s.PodManagementPolicy = spec.RollingUpdate, appsv1.OrderedReadyPodManagement
			}),
		},
	},
	spec.KindDaemonSet: {
		Controllers: []Controller{withAllFeeds(spec.DaemonSetController), scheduler},
		Today:       []Controller{collector},
		Rolls:       true,
		workload:    within(func(d *spec.DaemonSet) *spec.Workload { return &d.Workload }),
		Plainer: []func(spec.Object) spec.Object{editing(func(d *spec.DaemonSet) {
			d.Strategy, d.MaxSurge, d.MaxUnavailable = spec.RollingUpdate, intstr.FromInt32(0), intstr.FromInt32(1)
		})},
	},
	spec.KindJob: {
		Controllers: []Controller{withAllFeeds(spec.JobController), scheduler},
		Today:       []Controller{collector},
		Changes:     []spec.Change{spec.SetParallelism(3), spec.SetParallelism(1), spec.SetSuspend(true), spec.SetSuspend(false)},
		workload:    within(func(j *spec.Job) *spec.Workload { return &j.Workload }),
		Plainer: []func(spec.Object) spec.Object{
			editing(func(j *spec.Job) { j.ActiveDeadlineSeconds, j.CompletionMode = 0, batchv1.NonIndexedCompletion }),
			editing(func(j *spec.Job) { j.Parallelism = 1 }),
			editing(func(j *spec.Job) { j.Completions = new(1) }),
		},
	},
	spec.KindPodDisruptionBudget: {
		Controllers: []Controller{withAllFeeds(spec.DisruptionController)},
		Changes:     []spec.Change{spec.SetMinAvailable(intstr.FromInt32(1)), spec.SetMaxUnavailable(intstr.FromInt32(0))},
	},
}

// realOnly has the controllers of the kinds that only the real engine plays.
var realOnly = map[spec.Kind][]string{
	"cronjob.batch": {"cronjob-controller", spec.JobController, spec.Scheduler},
}

// RealControllers is Kind.Controllers for an object that only the real engine plays.
func RealControllers(o spec.Object) (controllers []Controller) {
	for _, process := range realOnly[o.Ref().Kind] {
		controllers = append(controllers, withAllFeeds(process))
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

// IsWorkload reports whether the kind has a pod template.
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

// Edited edits a copy of a workload, even one that is held as a manifest.
func Edited(workload spec.Object, edit func(*spec.Workload)) spec.Object {
	k, _ := Of(workload)
	return k.workload(workload, edit)
}

// WithTemplate is WithWorkload for the template of a pod or a workload.
func WithTemplate(o spec.Object, edit func(*spec.Template)) spec.Object {
	if pod, ok := o.(spec.Pod); ok && pod.Manifest == nil {
		edit(&pod.Template)
		return pod
	}
	return WithWorkload(o, func(w *spec.Workload) { edit(&w.Template) })
}

// Placed is a pod or a workload whose pods start on these nodes. Any other object, or one
// that is given no node, is returned as it is.
func Placed(o spec.Object, nodes []string) spec.Object {
	pod, isPod := o.(spec.Pod)
	switch k, _ := Of(o); {
	case len(nodes) == 0:
	case isPod:
		pod.Node = nodes[0]
		return pod
	case k.Scales || o.Ref().Kind == spec.KindJob:
		return k.workload(o, func(w *spec.Workload) { w.Placement = nodes })
	}
	return o
}
