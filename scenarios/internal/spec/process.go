package spec

import (
	"slices"
)

// Names of processes. A kubelet is "kubelet/NODE", with the worker
// "kubelet/NODE/loop" and a feed "kubelet/NODE/SOURCE" for each source. The others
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
	{GarbageCollector, ControllerManager, []Resource{Pods, ReplicaSets, ReplicationControllers, Deployments, Services}},

	// These have no model: only the real engine runs them.
	{"statefulset-controller", ControllerManager, []Resource{Pods, StatefulSets, PersistentVolumeClaims, ControllerRevisions}},
	{"daemonset-controller", ControllerManager, []Resource{Pods, DaemonSets, ControllerRevisions, Nodes}},
	{"job-controller", ControllerManager, []Resource{Pods, Jobs}},
	{"cronjob-controller", ControllerManager, []Resource{Jobs, CronJobs}},
	{"disruption-controller", ControllerManager, []Resource{Pods, PodDisruptionBudgets, ReplicationControllers, ReplicaSets, Deployments, StatefulSets}},
	{"endpointslice-controller", ControllerManager, []Resource{Pods, Services, Nodes, EndpointSlices}},
	{"node-lifecycle-controller", ControllerManager, []Resource{Nodes, Leases, Pods, DaemonSets}},
	{"taint-eviction-controller", ControllerManager, []Resource{Pods, Nodes}},
	{"pod-garbage-collector", ControllerManager, []Resource{Pods, Nodes}},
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
