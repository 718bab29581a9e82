package truth

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/cloud"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

func parse(text string) (*spec.Scenario, error) {
	return spec.Parse("test", []byte("apiVersion: simrun/v1\nkind: Scenario\n"+text))
}

// stored is a state with a scenario's nodes and objects, and nothing that a
// controller would make of them. It returns the objects.
func stored(t *testing.T, text string) (s *State, objects []api.Object) {
	t.Helper()
	scenario, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	k := sim.New(sim.Seed(1), nil)
	s = New(k, api.NewStore(k, true), &cloud.Cloud{Kernel: k})
	for _, n := range scenario.Nodes {
		s.Seed(s.Store.Build(n))
	}
	for _, declared := range scenario.Objects {
		objects = append(objects, s.Store.Build(declared))
	}
	for _, object := range objects {
		s.Seed(object)
	}
	return s, objects
}

// Every kind has a row, whose summary has just the fields that expect accepts.
func TestEveryKindIsDescribed(t *testing.T) {
	samples := map[spec.Field]string{
		spec.FieldImages: "{v1: 1}", spec.FieldRevisions: "{1: 1}", spec.FieldScaleWrites: "[[1, 1]]", spec.FieldPhase: "Running",
		spec.FieldAPIReady: "true", spec.FieldExists: "true", spec.FieldComplete: "true",
	}
	for _, name := range spec.Kinds() {
		if !slices.ContainsFunc(kinds, func(row kindRow) bool { return row.name == name }) {
			t.Errorf("%s has no row", name)
		}
		if k := kindNamed(name); (k.keeper == "" && k.due != nil) || (k.fields == nil) != (k.summarise == nil) || (k.due != nil && k.mayOwe == nil && k.bounds == nil) {
			t.Errorf("the row of %s is incomplete", name)
		}
		for _, field := range slices.Concat(slices.Sorted(maps.Keys(values)), Fields(name)) {
			sample := cmp.Or(samples[field], "1")
			if name == spec.KindNode && field == spec.FieldReady {
				sample = "true"
			}
			_, err := parse(fmt.Sprintf("steps: [{at: 1s, create: %s/x}, {at: 2s, expect: %[1]s/x, %s: %s}]", name, field, sample))
			if has := slices.Contains(Fields(name), field); has != (err == nil) {
				t.Errorf("%s has %s: %t, but the format says %v", name, field, has, err)
			}
		}
	}
}

// What is due on the first object of a cluster in which no controller has acted.
func TestDue(t *testing.T) {
	for _, c := range []struct {
		cluster string
		want    Task
	}{
		{"pods: [a]", bindPod},
		{"pods: [{name: a, node: n}]", ""},
		{"nodes: [{name: n, unschedulable: true}]\npods: [a]", ""},
		{"nodes: [{name: n, labels: {a: b}}]\npods: [{name: a, nodeSelector: {a: b}}]", bindPod},
		{"nodes: [{name: n, labels: {a: b}}]\npods: [{name: a, nodeSelector: {a: c}}]", ""},
		{"nodes: [{name: n, cpu: 2}]\npods: [{name: a, cpu: 1}, {name: b, cpu: 1, node: n}]", bindPod},
		{"nodes: [{name: n, cpu: 2}]\npods: [{name: a, cpu: 1001m}, {name: b, cpu: 1, node: n}]", ""},
		{"nodes: [{name: n, memory: 2}]\npods: [{name: a, memory: 2}, {name: b, memory: 1, node: n}]", ""},
		{"nodes: [{name: n, maxPods: 2}]\npods: [a, {name: b, node: n}]", bindPod},
		{"nodes: [{name: n, maxPods: 1}]\npods: [a, {name: b, node: n}]", ""},
		{"nodes: [n]\npods: [{name: a, hostPort: 80}, {name: b, hostPort: 80, node: n}]", ""},
		{"replicaSets: [a]", addPods},
		{"replicationControllers: [a]", addPods},
		{"replicaSets: [{name: a, replicas: 0}]", ""},
		{"deployments: [a]", advance},
		{"deployments: [{name: a, strategy: Recreate}]", advance},
		{"deployments: [{name: a, paused: true}]", ""},
		{"services: [a]", mendBalancer},
		{"services: [{name: a, type: ClusterIP}]", ""},
	} {
		s, objects := stored(t, c.cluster)
		if got := s.Due(objects[0]); got != c.want {
			t.Errorf("%s\nowes %q, want %q", c.cluster, got, c.want)
		}
	}
}

// As upstream, a surge rounds up and unavailability down, and both cannot be zero.
func TestBounds(t *testing.T) {
	for _, c := range []struct {
		surge, unavailable string
		low, high          int
	}{{"25%", "25%", 8, 13}, {"0", "5%", 9, 10}, {"2", "0", 10, 12}, {"0", "20", 0, 10}} {
		_, objects := stored(t, "deployments: [{name: a, replicas: 10}]")
		api.Set(objects[0], []spec.Change{spec.SetMaxSurge(intstr.Parse(c.surge)), spec.SetMaxUnavailable(intstr.Parse(c.unavailable))})
		if low, high := Bounds(objects[0]); low != c.low || high != c.high {
			t.Errorf("got %d to %d, want %+v", low, high, c)
		}
	}
}

// A Deployment counts the pods of its ReplicaSets as they are made, deleted and
// released, and a step picks among the active ones by age.
func TestCountsFollowOwners(t *testing.T) {
	s, objects := stored(t, "objects: [{kind: deployment, name: d, replicas: 3}, {kind: rs, name: r}]")
	d, rs := objects[0].Metadata(), objects[1].Metadata()
	send := func(by string, r api.Request) {
		t.Helper()
		_, err := s.Store.Serve(api.Author{Name: by}, &r)
		if err != nil {
			t.Fatal(err)
		}
	}
	var pods []*api.Key
	send(spec.DeploymentController, api.PatchOf(rs, api.Adopt{Owner: d}))
	for _, by := range []string{spec.ReplicaSetController, spec.ReplicaSetController, spec.ReplicaSetController, "scenario"} {
		pod := &api.Pod{Meta: api.Meta{Owners: rs.AsController()}, Node: "n", Template: api.NewTemplate(spec.Template{Grace: spec.DefaultGrace}, nil)}
		pod.Status = api.ReadyStatus(pod.Template, 0)
		send(by, api.Generate(spec.Pods, pod))
		pods = append(pods, pod.Key)
	}
	send(spec.ReplicaSetController, api.Delete(pods[0], api.DeleteOptions{}))
	send(spec.ReplicaSetController, api.Delete(pods[0], api.Force(0)))
	want := Summary{Kind: spec.KindDeployment, Replicas: 3, Ready: 3, PeakPods: 4, Created: 3, Deleted: 1, Images: map[string]int{}, Revisions: map[int]int{0: 1}}
	if got := s.Summary(d.Key); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := s.Due(objects[1]); got != removePods {
		t.Errorf("a ReplicaSet of 1 with 3 pods owes %q", got)
	}
	oldest, _ := s.Select(d.Key, spec.Selection{Count: 9})
	newest, _ := s.Select(d.Key, spec.Selection{Count: 1, Newest: true})
	if !slices.Equal(oldest, pods[1:]) || !slices.Equal(newest, pods[3:]) {
		t.Errorf("of %v, picked %v and %v", pods, oldest, newest)
	}
	send("scenario", api.PatchOf(s.Store.Get(pods[1]).Metadata(), api.RemoveOwner(rs.UID)))
	send("scenario", api.PatchOf(rs, api.RemoveOwner(d.UID)))
	if parent, child := s.Workload(d.Key), s.Workload(rs.Key); parent.Active() != 0 || parent.Ready() != 0 || child.Active() != 2 {
		t.Errorf("after the releases, the Deployment has %d pods and the ReplicaSet %d", parent.Active(), child.Active())
	}
	send("scenario", api.Delete(rs.Key, api.DeleteOptions{}))
	send("scenario", api.Create(&api.ReplicaSet{Meta: api.Meta{Key: rs.Key}}))
	if heir := s.Workload(rs.Key); heir.Active() != 0 || s.Owner(s.Store.Get(pods[2])) == heir {
		t.Error("a namesake has inherited pods")
	}
}

// A rollout whose new pod is not available owes a scale-down only if that keeps within bounds.
func TestRolloutHeldByItsBounds(t *testing.T) {
	for unavailable, want := range []Task{"", advance} {
		s, objects := stored(t, fmt.Sprintf("deployments: [{name: d, replicas: 2, maxSurge: 1, maxUnavailable: %d, image: v1, labels: {a: b}}]", unavailable))
		d := api.As[*api.Deployment](objects[0])
		for i, template := range []*api.Template{d.Spec.Template, api.NewTemplate(spec.Template{Image: "old"}, nil)} {
			m := api.Meta{Key: s.Store.KeyUnder(d.Key, spec.KindReplicaSet), Owners: d.AsController()}
			s.Seed(&api.ReplicaSet{Meta: m, Replicated: api.Replicated{Replicas: i + 1, Template: template}})
		}
		if got := s.Due(d); got != want {
			t.Errorf("with maxUnavailable %d, owes %q, want %q", unavailable, got, want)
		}
	}
}

// A load balancer must follow its Service's port and type.
func TestBalancerFollowsItsService(t *testing.T) {
	s, objects := stored(t, "services: [s]")
	s.Cloud.Seed(api.As[*api.Service](objects[0]))
	for _, change := range []spec.Change{spec.SetPort(80), spec.SetPort(81), spec.SetType(spec.NodePort)} {
		service := objects[0].Clone()
		api.Set(service, []spec.Change{change})
		if got := s.Due(service); (got == "") != (change == spec.SetPort(80)) {
			t.Errorf("after a change to %v, owes %q", change, got)
		}
	}
}

// Of two ReplicaSets with one template and one stamp, the controller may keep either.
func TestARolloutIsOverOnEitherTwin(t *testing.T) {
	for sizes, want := range map[[2]int]Task{{1, 0}: "", {0, 1}: "", {1, 1}: advance} {
		s, objects := stored(t, "deployments: [{name: d, replicas: 1, maxUnavailable: 1}]")
		d := api.As[*api.Deployment](objects[0])
		for _, size := range sizes {
			m := api.Meta{Key: s.Store.KeyUnder(d.Key, spec.KindReplicaSet), Owners: d.AsController()}
			s.Seed(&api.ReplicaSet{Meta: m, Replicated: api.Replicated{Replicas: size, Template: d.Spec.Template}})
		}
		if got := s.Due(d); got != want {
			t.Errorf("with sizes %v, owes %q, want %q", sizes, got, want)
		}
	}
}
