package controlplane

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"example.com/simrun/model/internal/apiserver/api"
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
	{process: spec.StatefulSetController, keeps: spec.KindStatefulSet, makes: []spec.Kind{spec.KindPod, spec.KindControllerRevision}, build: buildStatefulSet},
	{process: spec.DaemonSetController, keeps: spec.KindDaemonSet, makes: []spec.Kind{spec.KindPod, spec.KindControllerRevision}, build: buildDaemonSet},
	{process: spec.JobController, keeps: spec.KindJob, makes: []spec.Kind{spec.KindPod}, build: buildJob},
	{process: cronJobController, keeps: kindCronJob, makes: []spec.Kind{spec.KindJob}, build: buildCronJob},
	{process: spec.DisruptionController, keeps: spec.KindPodDisruptionBudget, build: buildDisruption},
	{process: spec.EndpointSliceController, keeps: spec.KindService, makes: []spec.Kind{api.KindEndpointSlice}, build: buildEndpointSlice},
	{process: spec.NodeLifecycleController, involved: (*survey).nodesMayAil, build: buildNodeLifecycle},
	{process: spec.TaintEvictionController, involved: (*survey).nodesMayAil, build: buildTaintEviction},
	{process: spec.PodGarbageCollector, involved: (*survey).podsMayStrand, build: buildPodCollector},
	{process: volumeBinder, keeps: kindClaim, involved: (*survey).hasClaims, makes: []spec.Kind{kindClaim}, build: buildBinder},
	{process: spec.GarbageCollector, involved: (*survey).mayLeaveGarbage, build: buildGarbageCollector},
}

const (
	cronJobController = "cronjob-controller"
	volumeBinder      = "persistentvolume-binder-controller"
)

var (
	kindCronJob = kindOf("batch", "CronJob")
	kindLease   = kindOf("coordination.k8s.io", "Lease")
	kindClaim   = kindOf("", "PersistentVolumeClaim")
)

func kindOf(group, kind string) spec.Kind {
	return rest.KindOf(schema.GroupKind{Group: group, Kind: kind})
}
