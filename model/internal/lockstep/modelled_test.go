package lockstep

import (
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	deploymentName = "web"
	nodeName       = "node"
	// quietAfter outlasts any minReadySeconds and retry in these tests.
	quietAfter = time.Minute
)

var podLabels = labels.Set{"app": deploymentName}

// modelled is the controlPlane of the model.
type modelled struct {
	*Plane
	t testing.TB
}

// playOnModel plays r under modern. l must be new.
func (r rollout) playOnModel(t testing.TB, chooser sim.Chooser, l *ledger) outcome {
	m := modelled{NewPlane(spec.Era("modern").Settings(), chooser, nil), t}
	defer m.Kernel.Close()
	m.Store.Seed(m.Store.Build(spec.Node{Name: nodeName, MaxPods: spec.DefaultMaxPods}))
	m.Store.Observe(func(_ api.Author, change *api.Change) {
		switch o := change.Object().(type) {
		case *api.ReplicaSet:
			l.setChanged(o.Key.Name, replicaSet{o.Revision, o.Template.Image, o.Replicas, o.Status.Ready}, change.New == nil)
		case *api.Pod:
			l.podChanged(o.Key.Name, pod{o.Template.Image, o.Status.Ready(), o.Deleting()}, change.New == nil)
		}
	})
	for _, name := range []string{spec.Scheduler, spec.ReplicaSetController, spec.DeploymentController} {
		m.Start(name)
	}
	return r.play(m, l)
}

func (m modelled) apply(d deployment) {
	declared := api.As[*api.Deployment](m.Store.Build(spec.Deployment{
		Workload: spec.Workload{
			Namespace: spec.DefaultNamespace, Name: deploymentName, Replicas: d.Replicas, MinReadySeconds: d.MinReadySeconds,
			Selector: podLabels.AsSelector(), Template: spec.Template{Labels: podLabels, Image: d.Image, Grace: spec.DefaultGrace},
		},
		Strategy: d.Strategy, MaxSurge: d.MaxSurge, MaxUnavailable: d.MaxUnavailable, Paused: d.Paused, RevisionHistoryLimit: d.HistoryLimit,
	}))
	if m.Store.Get(declared.Key) == nil {
		m.Store.Seed(declared)
	} else {
		m.check(m.Edit(declared.Key, func(o api.Object) { api.As[*api.Deployment](o).Spec = declared.Spec }))
	}
	m.rest()
}

func (m modelled) pod(name string) *api.Key {
	return m.Store.Key(spec.Ref{Kind: spec.KindPod, Namespace: spec.DefaultNamespace, Name: name})
}

func (m modelled) makeReady(pod string) {
	m.check(m.MakeReady(m.pod(pod)))
	m.rest()
}

func (m modelled) remove(pods []string) {
	for _, pod := range pods {
		_, err := m.Store.Delete(User, m.pod(pod), api.Force(0))
		m.check(err)
	}
	m.rest()
}

func (m modelled) rest() { m.Run(quietAfter) }

func (m modelled) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}
