// Package controlplane runs Kubernetes' own scheduler and controllers as processes of a run.
//
// Upstream's code is unchanged. It is observed through wrappers around its queues,
// expectations and clients, which turn what it does into the models' events.
package controlplane

import (
	"slices"

	managerconfig "k8s.io/kube-controller-manager/config/v1alpha1"
	managerdefaults "k8s.io/kubernetes/pkg/controller/apis/config/v1alpha1"

	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/controller/service"
	"example.com/simrun/model/real/internal/world"
	"example.com/simrun/scenarios/spec"
)

// plane is the control plane of one run.
type plane struct {
	*world.World
	survey *survey
	// config is kube-controller-manager's, with no flag given.
	config managerconfig.KubeControllerManagerConfiguration
	// shared is the informers of the manager's latest life. The manager starts before
	// its controllers, and never dies without them.
	shared *informerSet
	// workloads is what a sync can have read of a Deployment or a ReplicaSet.
	workloads versions
	ages      ages
}

// Definitions lists the processes that the world's scenario can involve, in the order
// in which they must start.
func Definitions(w *world.World) []*controller.Definition {
	p := &plane{World: w, survey: surveyOf(w.Scenario)}
	managerdefaults.SetDefaults_KubeControllerManagerConfiguration(&p.config)
	p.warn()
	w.Truth.Bars = p.bars
	p.workloads = keepVersions(w.Store, spec.KindDeployment, spec.KindReplicaSet, spec.KindReplicationController)

	var definitions []*controller.Definition
	for _, name := range p.survey.processes() {
		parts := slices.DeleteFunc(slices.Clone(p.survey.involved), func(c *component) bool { return c.process != name })
		definitions = append(definitions, p.define(name, parts))
	}
	if p.survey.balancers {
		definitions = append(definitions, service.Definition)
	}
	return definitions
}

func (p *plane) define(name string, parts []*component) *controller.Definition {
	return &controller.Definition{Name: name, Install: func(host *controller.Host) controller.Starter {
		return (&process{plane: p, name: name, parts: parts, host: host, program: p.NewProgram(name)}).start
	}}
}
