package controlplane

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/scenarios/spec"
)

// component is the scheduler or one of upstream's controllers.
type component struct {
	// process is the name that faults and events know it by. Two may share one.
	process string
	// keeps is the kind whose objects give it work, and makes the kinds that it creates.
	keeps spec.Kind
	makes []spec.Kind
	// involved, unless nil, reports whether something else in a scenario gives it work.
	involved func(*survey) bool
	// build constructs it as upstream's own command does.
	build func(context.Context, *life) (runner, error)
}

// runner runs a component's workers, and never returns.
type runner func(context.Context)

// components has a row for each, in the order in which they start.
var components = []*component{
	{process: spec.Scheduler, keeps: spec.KindPod, build: buildScheduler},
	{process: spec.ReplicaSetController, keeps: spec.KindReplicaSet, makes: []spec.Kind{spec.KindPod}, build: buildReplicaSet},
	{process: spec.ReplicaSetController, keeps: spec.KindReplicationController, makes: []spec.Kind{spec.KindPod}, build: buildReplication},
	{process: spec.DeploymentController, keeps: spec.KindDeployment, makes: []spec.Kind{spec.KindReplicaSet}, build: buildDeployment},
	{process: statefulSetController, keeps: kindStatefulSet, makes: []spec.Kind{spec.KindPod, kindRevision}, build: buildStatefulSet},
	{process: daemonSetController, keeps: kindDaemonSet, makes: []spec.Kind{spec.KindPod, kindRevision}, build: buildDaemonSet},
	{process: jobController, keeps: kindJob, makes: []spec.Kind{spec.KindPod}, build: buildJob},
	{process: cronJobController, keeps: kindCronJob, makes: []spec.Kind{kindJob}, build: buildCronJob},
	{process: disruptionController, keeps: kindBudget, build: buildDisruption},
	{process: endpointSliceController, keeps: spec.KindService, makes: []spec.Kind{kindEndpointSlice}, build: buildEndpointSlice},
	{process: nodeLifecycleController, involved: (*survey).nodesMayAil, build: buildNodeLifecycle},
	{process: taintEvictionController, involved: (*survey).nodesMayAil, build: buildTaintEviction},
	{process: podGarbageCollector, involved: (*survey).podsMayStrand, build: buildPodCollector},
	{process: volumeBinder, keeps: kindClaim, involved: (*survey).hasClaims, makes: []spec.Kind{kindClaim}, build: buildBinder},
	{process: spec.GarbageCollector, involved: (*survey).mayLeaveGarbage, build: buildGarbageCollector},
}

const (
	statefulSetController   = "statefulset-controller"
	daemonSetController     = "daemonset-controller"
	jobController           = "job-controller"
	cronJobController       = "cronjob-controller"
	disruptionController    = "disruption-controller"
	endpointSliceController = "endpointslice-controller"
	nodeLifecycleController = "node-lifecycle-controller"
	taintEvictionController = "taint-eviction-controller"
	podGarbageCollector     = "pod-garbage-collector"
	volumeBinder            = "persistentvolume-binder-controller"
)

// The kinds that have no model.
var (
	kindStatefulSet   = kindOf("apps", "StatefulSet")
	kindDaemonSet     = kindOf("apps", "DaemonSet")
	kindRevision      = kindOf("apps", "ControllerRevision")
	kindJob           = kindOf("batch", "Job")
	kindCronJob       = kindOf("batch", "CronJob")
	kindBudget        = kindOf("policy", "PodDisruptionBudget")
	kindEndpointSlice = kindOf("discovery.k8s.io", "EndpointSlice")
	kindLease         = kindOf("coordination.k8s.io", "Lease")
	kindClaim         = kindOf("", "PersistentVolumeClaim")
)

func kindOf(group, kind string) spec.Kind {
	return rest.KindOf(schema.GroupKind{Group: group, Kind: kind})
}

const (
	statefulSets   spec.Resource = "statefulsets"
	daemonSets     spec.Resource = "daemonsets"
	revisions      spec.Resource = "controllerrevisions"
	jobs           spec.Resource = "jobs"
	cronJobs       spec.Resource = "cronjobs"
	budgets        spec.Resource = "poddisruptionbudgets"
	endpointSlices spec.Resource = "endpointslices"
	leases         spec.Resource = "leases"
	claims         spec.Resource = "persistentvolumeclaims"
)
