package replicaset_test

import (
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/lockstep"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// One sync creates or deletes 500 pods at most, and the next waits until the
// cache has seen them all.
func TestBurst(t *testing.T) {
	p := lockstep.NewPlane(spec.Era("modern").Settings(), sim.Seed(1), nil)
	defer p.Kernel.Close()
	app := labels.Set{"app": "web"}
	rs := p.Store.Build(spec.ReplicaSet{Kind: spec.KindReplicaSet, Workload: spec.Workload{
		Name: "web", Selector: app.AsSelector(), Template: spec.Template{Labels: app},
	}})
	p.Store.Seed(rs)
	p.Start(spec.ReplicaSetController)
	p.Run(time.Second)
	pods := p.Host(spec.ReplicaSetController).Feed(spec.Pods).Wire
	for _, c := range []struct {
		replicas int
		want     []int
	}{{1100, []int{500, 1000, 1100}}, {50, []int{600, 100, 50}}} {
		if err := p.Edit(rs.Metadata().Key, func(o api.Object) { api.As[*api.ReplicaSet](o).Replicas = c.replicas }); err != nil {
			t.Fatal(err)
		}
		var got []int
		for range c.want {
			pods.Pause()
			p.Run(time.Second)
			got = append(got, len(p.Store.Topic(spec.KindPod).List().Items))
			pods.Resume()
			p.Run(0) // The cache catches up, and no request has time to arrive.
		}
		if p.Run(time.Minute); !slices.Equal(got, c.want) {
			t.Errorf("on the way to %d there were %v pods, want %v", c.replicas, got, c.want)
		}
	}
}
