package spec

import "strings"

// Pattern matches names such as kubelet/node-1/api. A "*" stands for any run of
// characters within one part of a name.
type Pattern string

// Match reports whether the pattern matches the whole name.
func (p Pattern) Match(name string) bool {
	head, rest, wild := strings.Cut(string(p), "*")
	if !wild {
		return head == name
	}
	name, ok := strings.CutPrefix(name, head)
	if !ok {
		return false
	}
	for {
		// Taking the first place that a middle piece fits keeps matching linear.
		piece, after, more := strings.Cut(rest, "*")
		if !more {
			skipped, ok := strings.CutSuffix(name, piece)
			return ok && !strings.Contains(skipped, "/")
		}
		skipped, tail, found := strings.Cut(name, piece)
		if !found || strings.Contains(skipped, "/") {
			return false
		}
		name, rest = tail, after
	}
}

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
	LoadBalancers          Resource = "loadbalancers"
)

// Feeds lists the resources that a control-plane process watches.
func Feeds(process string) []Resource {
	switch process {
	case Scheduler:
		return []Resource{Pods, Nodes}
	case ReplicaSetController:
		return []Resource{Pods, ReplicaSets, ReplicationControllers}
	case DeploymentController:
		return []Resource{Pods, ReplicaSets, Deployments}
	case ServiceController:
		return []Resource{Services}
	case GarbageCollector:
		return []Resource{Pods, ReplicaSets, ReplicationControllers, Deployments, Services}
	}
	return nil
}
