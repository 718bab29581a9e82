package api

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// upstream says of each kind what Kubernetes does with it.
var upstream = map[spec.Kind]struct {
	resource            spec.Resource
	typ                 Object
	scales, generations bool
}{
	spec.KindPod:                   {"pods", &Pod{}, false, true},
	spec.KindReplicationController: {"replicationcontrollers", &ReplicaSet{}, true, true},
	spec.KindReplicaSet:            {"replicasets", &ReplicaSet{}, true, true},
	spec.KindDeployment:            {"deployments", &Deployment{}, true, true},
	spec.KindService:               {"services", &Service{}, false, false},
	spec.KindNode:                  {"nodes", &Node{}, false, false},
	spec.KindStatefulSet:           {"statefulsets", &StatefulSet{}, true, true},
	spec.KindDaemonSet:             {"daemonsets", &DaemonSet{}, false, true},
	spec.KindJob:                   {"jobs", &Job{}, false, true},
	spec.KindPodDisruptionBudget:   {"poddisruptionbudgets", &Budget{}, false, true},
}

// settable has each field of a set step, with a value that is not its default.
var settable = []string{
	"image: v2", "cpu: 2", "memory: 1Gi", "hostPort: 80", "nodeSelector: {a: b}", "grace: 1s", "config: c", "labels: {a: b}",
	"replicas: 2", "minReadySeconds: 2", "strategy: Recreate", "maxSurge: 2", "maxUnavailable: 2", "paused: true",
	"revisionHistoryLimit: 2", "port: 81", "type: NodePort", "maxPods: 2", "unschedulable: true",
	"tolerations: [a]", "taints: ['a:NoSchedule']", "selector: {a: b}", "publishNotReadyAddresses: true", "progressDeadlineSeconds: 9",
	"updateStrategy: OnDelete", "partition: 1", "ordinals: {start: 1}", "parallelism: 2", "backoffLimit: 2", "activeDeadlineSeconds: 2",
	"podReplacementPolicy: Failed", "suspend: true", "minAvailable: 2", "unhealthyPodEvictionPolicy: AlwaysAllow",
}

func newStore() *Store { return NewStore(sim.New(sim.Seed(1), nil), true) }

// declare reads an object with every default, and the changes that the format makes of a field.
func declare(kind spec.Kind, field string) (spec.Object, []spec.Change, error) {
	const text = "{apiVersion: simrun/v1, kind: Scenario, steps: [{at: 1s, create: %s/x}, {at: 2s, set: %[1]s/x, %s}]}"
	s, err := spec.Parse("test", fmt.Appendf(nil, text, kind, field))
	if err != nil {
		return nil, nil, err
	}
	return s.Steps[0].Action.(spec.Create).Object, s.Steps[1].Action.(spec.Set).Changes, nil
}

// Every kind has its resource and its type. Each field that can be set changes the
// object, as does applying the result, and raises the generation where upstream does.
func TestEveryKindIsDescribed(t *testing.T) {
	accepted := map[string]bool{}
	for _, kind := range spec.Kinds() {
		want, tried := upstream[kind], 0
		if ResourceOf(kind) != want.resource || kindServedAs(want.resource) != kind {
			t.Fatalf("%s is served as %q, want %q", kind, ResourceOf(kind), want.resource)
		}
		for _, field := range settable {
			declared, changes, err := declare(kind, field)
			if err != nil {
				continue // The kind has no such field.
			}
			tried, accepted[field] = tried+1, true
			store := newStore()
			old := must(t)(store.Create(Author{}, store.Build(declared)))
			if reflect.TypeOf(old) != reflect.TypeOf(want.typ) || (Replicas(old) == 1) != want.scales || DeclaredReplicas(declared) != Replicas(old) {
				t.Fatalf("%s is built as a %T with %d replicas, of %d declared", kind, old, Replicas(old), DeclaredReplicas(declared))
			}
			changed, applied := old.Clone(), old.Clone()
			Set(changed, changes)
			Overwrite(applied, changed)
			if reflect.DeepEqual(changed, old) || !reflect.DeepEqual(applied, changed) {
				t.Errorf("%s: set or apply ignores {%s}", kind, field)
			}
			raised := must(t)(store.Update(Author{}, changed)).Metadata().Generation == 2
			if raised != (want.generations && field != "labels: {a: b}") {
				t.Errorf("%s: {%s} raises the generation: %t", kind, field, raised)
			}
			if again := must(t)(store.Update(Author{}, changed.Clone())); again.Metadata().Generation != changed.Metadata().Generation {
				t.Errorf("%s: a write that leaves the spec raises the generation", kind)
			}
		}
		if tried == 0 {
			t.Errorf("%s has no field to set", kind)
		}
	}
	for _, field := range settable {
		if !accepted[field] {
			t.Errorf("no kind accepts {%s}", field)
		}
	}
}

// Any difference between two templates makes a new revision, and any but that of
// labels restarts a pod.
func TestHashCoversTheTemplate(t *testing.T) {
	differing := []spec.Template{
		{Labels: map[string]string{"a": "b"}}, {Image: "v2"}, {Requests: spec.Resources{MilliCPU: 1}}, {Requests: spec.Resources{Memory: 1}},
		{HostPorts: []int32{80}}, {HostBindings: []spec.HostBinding{{Port: 80, Protocol: spec.UDP}}},
		{NodeSelector: map[string]string{"a": "b"}}, {Grace: 1}, {ReadyDelay: 1}, {Config: "c"},
		{Details: &spec.Details{HostNetwork: true}},
	}
	for field := range reflect.TypeFor[spec.Template]().Fields() {
		if !slices.ContainsFunc(differing, func(d spec.Template) bool { return !reflect.ValueOf(d).FieldByName(field.Name).IsZero() }) {
			t.Errorf("no case sets %s", field.Name)
		}
	}
	plain := NewTemplate(spec.Template{}, nil)
	for _, d := range differing {
		other := NewTemplate(d, nil)
		if other.SameRevision(plain) || other.RevisionName(0) == plain.RevisionName(0) || (other.Hash == plain.Hash) != (d.Labels != nil) {
			t.Errorf("%+v is hashed wrongly", d)
		}
	}
	if !NewTemplate(plain.ForRevision("abc").Template, nil).SameRevision(plain) {
		t.Errorf("%s makes a new revision", HashLabel)
	}
}

func must(t *testing.T) func(Object, error) Object {
	return func(object Object, err error) Object {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return object
	}
}
