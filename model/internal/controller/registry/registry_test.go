package registry

import (
	"slices"
	"testing"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Every kind but nodes has one controller: the one that the checkers hold to account.
func TestEveryKindHasOneKeeper(t *testing.T) {
	for _, kind := range spec.Kinds() {
		var got []string
		for _, d := range All {
			if slices.Contains(d.Keeps, kind) && d.Settle != nil {
				got = append(got, d.Name)
			}
		}
		want := []string{truth.Keeper(kind)}
		if kind == spec.KindNode {
			want = nil
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s is kept by %q, want %q", kind, got, want)
		}
	}
}

// The feeds that a fault can name are those that the controller really opens.
func TestFeedsAgreeWithTheFormat(t *testing.T) {
	for _, d := range All {
		k, config := sim.New(sim.Seed(1), nil), timing.New(spec.Modern.Settings())
		server, p := api.NewServer(k, config), k.Process(d.Name)
		for _, kind := range append(spec.Kinds(), api.KindEndpointSlice, spec.KindControllerRevision) {
			server.Store.Topic(kind)
		}
		var opened []spec.Resource
		host := &controller.Host{Config: config, Process: p, Workers: p.Part("workers"), Client: server.Client(p), Wake: func() {}, Pulses: &api.Pulses{}}
		host.Feed = func(r spec.Resource) *api.Feed {
			opened = append(opened, r)
			return host.Client.Feed(string(r))
		}
		start := d.Install(host)
		// The collector lies dormant until there may be garbage.
		orphan := server.Store.Build(spec.Pod{Name: "orphan"})
		orphan.Metadata().Owners = []api.Owner{{Key: orphan.Metadata().Key}}
		_, err := server.Store.Create(api.Author{}, orphan)
		if err != nil {
			t.Fatal(err)
		}
		start(false)
		k.Close()
		slices.Sort(opened)
		want := slices.Clone(spec.Feeds(d.Name))
		slices.Sort(want)
		if !slices.Equal(slices.Compact(opened), want) {
			t.Errorf("%s opens %v, want %v", d.Name, opened, want)
		}
	}
}

// A kind needs its keeper, the keepers of what that makes, and the collector if anything is made.
func TestNeeded(t *testing.T) {
	for _, c := range []struct {
		kind spec.Kind
		want []string
	}{
		{spec.KindNode, []string{spec.NodeLifecycleController, spec.TaintEvictionController, spec.PodGarbageCollector}},
		{spec.KindPod, []string{spec.Scheduler}},
		{spec.KindService, []string{spec.ServiceController}},
		{spec.KindReplicationController, []string{spec.Scheduler, spec.ReplicaSetController, spec.GarbageCollector}},
		{spec.KindDeployment, []string{spec.Scheduler, spec.ReplicaSetController, spec.GarbageCollector, spec.DeploymentController}},
	} {
		var got []string
		for _, d := range Needed(controller.Survey{Scenario: &spec.Scenario{}, Settings: new(spec.Modern.Settings()), Kinds: []spec.Kind{c.kind}}) {
			got = append(got, d.Name)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s needs %v, want %v", c.kind, got, c.want)
		}
	}
}
