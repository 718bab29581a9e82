package spec

import (
	"slices"
)

// Names of processes. A kubelet is "kubelet/NODE", with the worker
// "kubelet/NODE/loop", a feed "kubelet/NODE/SOURCE" for each source, and the feed
// "kubelet/NODE/nodes" if the API server is among those. The others
// have the worker "PROCESS/workers" and a feed "PROCESS/RESOURCE" for each of
// their [Feeds]. ControllerManager stands for every controller but the scheduler.
const (
	APIServer            = "apiserver"
	Scheduler            = "scheduler"
	ReplicaSetController = "replicaset-controller"
	DeploymentController = "deployment-controller"
	ServiceController    = "service-controller"
	GarbageCollector     = "garbage-collector"
	ControllerManager    = "controller-manager"

	StatefulSetController   = "statefulset-controller"
	DaemonSetController     = "daemonset-controller"
	JobController           = "job-controller"
	DisruptionController    = "disruption-controller"
	EndpointSliceController = "endpointslice-controller"
	NodeLifecycleController = "node-lifecycle-controller"
	TaintEvictionController = "taint-eviction-controller"
	PodGarbageCollector     = "pod-garbage-collector"
)

// Process is a control-plane process that a fault can name.
type Process struct {
	Name string
	// PartOf is the process whose name stands for this one too, if any.
	PartOf string
	Feeds  []Resource
}

// Processes has one row for each controller, and one for the scheduler.
var Processes = []Process{
	{Scheduler, "", []Resource{Pods, Nodes}},
	{ReplicaSetController, ControllerManager, []Resource{Pods, ReplicaSets, ReplicationControllers}},
	{DeploymentController, ControllerManager, []Resource{Pods, ReplicaSets, Deployments}},
	{ServiceController, ControllerManager, []Resource{Services}},
	{GarbageCollector, ControllerManager, []Resource{
		Pods, ReplicaSets, ReplicationControllers, Deployments, Services,
		Nodes, StatefulSets, DaemonSets, Jobs, ControllerRevisions, PodDisruptionBudgets, EndpointSlices,
	}},
	{StatefulSetController, ControllerManager, []Resource{Pods, StatefulSets, PersistentVolumeClaims, ControllerRevisions}},
	{DaemonSetController, ControllerManager, []Resource{Pods, DaemonSets, ControllerRevisions, Nodes}},
	{JobController, ControllerManager, []Resource{Pods, Jobs}},
	{DisruptionController, ControllerManager, []Resource{Pods, PodDisruptionBudgets, ReplicationControllers, ReplicaSets, Deployments, StatefulSets}},
	{EndpointSliceController, ControllerManager, []Resource{Pods, Services, Nodes, EndpointSlices}},
	{NodeLifecycleController, ControllerManager, []Resource{Nodes, Leases, Pods, DaemonSets}},
	{TaintEvictionController, ControllerManager, []Resource{Pods, Nodes}},
	{PodGarbageCollector, ControllerManager, []Resource{Pods, Nodes}},

	// This has no model: only the real engine runs it.
	{"cronjob-controller", ControllerManager, []Resource{Jobs, CronJobs}},
}

// Feeds lists the resources that a control-plane process watches.
func Feeds(process string) []Resource {
	for _, row := range Processes {
		if row.Name == process {
			return slices.Clone(row.Feeds)
		}
	}
	return nil
}
