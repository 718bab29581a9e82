package spec

import (
	"example.com/simrun/scenarios/internal/spec"
)

// Pattern matches names such as kubelet/node-1/api. A "*" stands for any run of
// characters within one part of a name.
//
// Its methods:
//
//	Match(name string) bool
type Pattern = spec.Pattern

// Names of processes. A kubelet is "kubelet/NODE", with the worker
// "kubelet/NODE/loop", a feed "kubelet/NODE/SOURCE" for each source, and the feed
// "kubelet/NODE/nodes" if the API server is among those. The others
// have the worker "PROCESS/workers" and a feed "PROCESS/RESOURCE" for each of
// their [Feeds]. ControllerManager stands for every controller but the scheduler.
const (
	APIServer            = spec.APIServer
	Scheduler            = spec.Scheduler
	ReplicaSetController = spec.ReplicaSetController
	DeploymentController = spec.DeploymentController
	ServiceController    = spec.ServiceController
	GarbageCollector     = spec.GarbageCollector
	ControllerManager    = spec.ControllerManager

	StatefulSetController   = spec.StatefulSetController
	DaemonSetController     = spec.DaemonSetController
	JobController           = spec.JobController
	DisruptionController    = spec.DisruptionController
	EndpointSliceController = spec.EndpointSliceController
	NodeLifecycleController = spec.NodeLifecycleController
	TaintEvictionController = spec.TaintEvictionController
	PodGarbageCollector     = spec.PodGarbageCollector
)

// Resource is the plural name under which a kind is served.
type Resource = spec.Resource

// The modelled resources. LoadBalancers are the cloud's, not the API server's.
const (
	Pods                   Resource = spec.Pods
	ReplicationControllers Resource = spec.ReplicationControllers
	ReplicaSets            Resource = spec.ReplicaSets
	Deployments            Resource = spec.Deployments
	Services               Resource = spec.Services
	Nodes                  Resource = spec.Nodes
	LoadBalancers          Resource = spec.LoadBalancers
)

// The other resources that a control-plane process watches.
const (
	StatefulSets           Resource = spec.StatefulSets
	DaemonSets             Resource = spec.DaemonSets
	ControllerRevisions    Resource = spec.ControllerRevisions
	Jobs                   Resource = spec.Jobs
	CronJobs               Resource = spec.CronJobs
	PodDisruptionBudgets   Resource = spec.PodDisruptionBudgets
	EndpointSlices         Resource = spec.EndpointSlices
	Leases                 Resource = spec.Leases
	PersistentVolumeClaims Resource = spec.PersistentVolumeClaims
)

// Feeds lists the resources that a control-plane process watches.
func Feeds(process string) []Resource { return spec.Feeds(process) }
