package spec

// Kind is a kind of object, as a reference spells it. A kind with no model is
// its lower-case name, followed by ".GROUP" unless it is in the core group.
type Kind string

// The modelled kinds.
const (
	KindPod                   Kind = "pod"
	KindReplicationController Kind = "rc"
	KindReplicaSet            Kind = "rs"
	KindDeployment            Kind = "deployment"
	KindService               Kind = "service"
	KindNode                  Kind = "node"
	KindStatefulSet           Kind = "sts"
	KindDaemonSet             Kind = "ds"
	KindJob                   Kind = "job"
	KindPodDisruptionBudget   Kind = "pdb"
)

// KindCronJob is played only by the real engine.
const KindCronJob Kind = "cronjob.batch"

// Canonical is the constant for a kind that has a model but is spelled as if it had none,
// such as "statefulset.apps". Any other kind is its own.
func (k Kind) Canonical() Kind {
	switch k {
	case "statefulset.apps":
		return KindStatefulSet
	case "daemonset.apps":
		return KindDaemonSet
	case "job.batch":
		return KindJob
	case "poddisruptionbudget.policy":
		return KindPodDisruptionBudget
	}
	return k
}

// KindControllerRevision is that of the revisions that StatefulSets and DaemonSets keep. Only controllers make them.
const KindControllerRevision = Kind("controllerrevision.apps")

// Resource is the plural name under which a kind is served.
type Resource string

// The modelled resources. LoadBalancers are the cloud's, not the API server's.
const (
	Pods                   Resource = "pods"
	ReplicationControllers Resource = "replicationcontrollers"
	ReplicaSets            Resource = "replicasets"
	Deployments            Resource = "deployments"
	Services               Resource = "services"
	Nodes                  Resource = "nodes"
	StatefulSets           Resource = "statefulsets"
	DaemonSets             Resource = "daemonsets"
	Jobs                   Resource = "jobs"
	PodDisruptionBudgets   Resource = "poddisruptionbudgets"
	LoadBalancers          Resource = "loadbalancers"
)

// Resources that controllers watch, but that no short list declares.
const (
	ControllerRevisions    Resource = "controllerrevisions"
	CronJobs               Resource = "cronjobs"
	EndpointSlices         Resource = "endpointslices"
	Leases                 Resource = "leases"
	PersistentVolumeClaims Resource = "persistentvolumeclaims"
)
