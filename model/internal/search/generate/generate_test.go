package generate_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/simrun/model/internal/fault"
	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/scenarios/spec"
)

const samples = 300

func sample(seed int, o generate.Options) *spec.Scenario {
	return generate.Scenario(rand.New(rand.NewPCG(uint64(seed), 0)), o)
}

// sorts is every name that describe gives to a generated step.
func sorts(o generate.Options, describe func(spec.Step) string) []string {
	seen := map[string]bool{}
	for seed := range samples {
		for _, step := range sample(seed, o).Steps {
			seen[describe(step)] = true
		}
	}
	delete(seen, "")
	return slices.Sorted(maps.Keys(seen))
}

func verb(step spec.Step) string { return string(step.Action.Verb()) }

func faultVerb(step spec.Step) string {
	if !fault.In(step) {
		return ""
	}
	return verb(step)
}

func target(step spec.Step) string {
	if !fault.In(step) {
		return ""
	}
	return fault.Of(step.Action).Subject()
}

func expect(t *testing.T, what string, got []string, want string) {
	t.Helper()
	diff := cmp.Diff(slices.Sorted(strings.FieldsSeq(want)), got)
	if diff != "" {
		t.Errorf("%s (-want +got)\n%s", what, diff)
	}
}

func parse(t *testing.T, text string, options ...spec.Option) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("test.yaml", []byte("apiVersion: simrun/v1\nkind: Scenario\n"+text), options...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAScenarioIsAValidFileThatOutlastsItsSteps(t *testing.T) {
	for _, shape := range []generate.Shape{generate.Any, generate.FullPods, generate.Cluster} {
		checkValid(t, generate.Options{Faults: generate.All(), Shape: shape})
	}
}

func checkValid(t *testing.T, o generate.Options) {
	texts := map[string]bool{}
	for seed := range samples {
		s := sample(seed, o)
		text := spec.Marshal(s)
		texts[string(text)] = true
		_, err := spec.Parse("generated.yaml", text)
		if err != nil || string(spec.Marshal(sample(seed, o))) != string(text) {
			t.Fatalf("seed %d does not repeat, or: %v\n%s", seed, err, text)
		}
		if slices.ContainsFunc(s.Steps, func(step spec.Step) bool { return fault.End(step) >= s.Duration }) {
			t.Fatalf("seed %d ends too soon:\n%s", seed, text)
		}
	}
	if len(texts) != samples {
		t.Errorf("%d seeds gave %d scenarios", samples, len(texts))
	}
}

func TestOnlyTheFaultsAskedForAreMade(t *testing.T) {
	expect(t, "none", sorts(generate.Options{}, verb), "create delete rollback set")
	expect(t, "cluster", sorts(generate.Options{Shape: generate.Cluster}, verb), "create delete drain evict rollback set")
	expect(t, "healthy", sorts(generate.Options{Faults: generate.Healthy()}, faultVerb), "crash delay disconnect fail outage pause restart")
	for _, v := range spec.Faults() {
		// Some bring a restart of their own.
		got := sorts(generate.Options{Faults: generate.OfVerb(v)}, faultVerb)
		if !slices.Contains(got, string(v)) || slices.ContainsFunc(got, func(other string) bool { return other != string(v) && other != "restart" }) {
			t.Errorf("%s gives %v", v, got)
		}
	}
}

func TestFaultsReachEveryFeedThatAClusterUses(t *testing.T) {
	const kubelet, scheduler = "kubelet/n/api ", "scheduler/nodes scheduler/pods "
	const replicaSets = "replicaset-controller/pods replicaset-controller/replicasets "
	for objects, want := range map[string]string{
		"pods: [{name: a, node: n}]":          kubelet,
		"services: [{name: a}]":               kubelet + "service-controller/services",
		"replicaSets: [{name: a}]":            kubelet + scheduler + replicaSets,
		"replicationControllers: [{name: a}]": kubelet + scheduler + "replicaset-controller/pods replicaset-controller/replicationcontrollers",
		"deployments: [{name: a}]": kubelet + scheduler + replicaSets +
			"deployment-controller/deployments deployment-controller/pods deployment-controller/replicasets",
	} {
		o := generate.Options{Base: parse(t, "nodes: [{name: n, sources: [api]}]\n"+objects), Faults: generate.OfVerb(spec.VerbDelay)}
		expect(t, objects, sorts(o, target), want)
	}
}

func TestAScenarioWithStepsGainsOnlyFaults(t *testing.T) {
	base := parse(t, "duration: 30s\npods: [{name: a, node: n}]\nsteps: [{at: 25s, set: pod/a, image: v2}]")
	base.Steps = slices.Grow(base.Steps, 10)
	added := 0
	for seed := range samples {
		s := sample(seed, generate.Options{Base: base, Faults: generate.Healthy()})
		added += len(s.Steps) - 1
		stray := slices.ContainsFunc(s.Steps[1:], func(step spec.Step) bool { return !fault.In(step) || step.At > base.Duration })
		if stray || s.Duration != base.Duration || verb(s.Steps[0]) != "set" || base.Steps[:2][1].Action != nil {
			t.Fatalf("seed %d changed the base, or gave:\n%s", seed, spec.Marshal(s))
		}
	}
	if added < samples {
		t.Errorf("only %d faults in %d scenarios", added, samples)
	}
}

func TestWhatWasObservedIsAimedAt(t *testing.T) {
	on := func(event spec.Event) generate.Moment {
		return generate.Moment{When: &spec.Trigger{Event: event, Nth: 1}}
	}
	subject := spec.Service{Namespace: spec.DefaultNamespace, Name: "web"}
	o := generate.Options{Faults: generate.Healthy(), Observed: &generate.Observed{
		Processes: []generate.Process{{Name: "operator/a", Feeds: []string{"secrets"}}, {Name: "operator/blind"}},
		Writes: []generate.Write{
			{Process: "operator/a", Verb: spec.RequestCreate, Resource: "secrets", Before: on(spec.OperatorReconcile), After: on(spec.APICreated)},
		},
		Actions:  []generate.Moment{{At: 1000 * time.Second}, on(spec.PodStarted)},
		Subjects: []generate.Subject{{Object: subject, Since: 2000 * time.Second}},
	}}
	expect(t, "verbs", sorts(o, verb), "create delay delete disconnect fail outage pause restart")
	expect(t, "targets", sorts(o, target),
		"apiserver operator/a operator/a/secrets operator/a/workers operator/blind operator/blind/* operator/blind/workers")
	expect(t, "failures", sorts(o, func(step spec.Step) string {
		fail, ok := step.Action.(spec.Fail)
		if !ok {
			return ""
		}
		return string(fail.Request) + "/" + string(fail.Resource) + map[bool]string{true: "/applied"}[fail.Applied]
	}), "create/secrets create/secrets/applied")
	expect(t, "moments", sorts(o, func(step spec.Step) string {
		switch {
		case !fault.In(step):
			return ""
		case step.When != nil:
			return string(step.When.Event)
		case step.At > 2000*time.Second:
			return "deletion"
		case step.At >= 1000*time.Second:
			return "from-action"
		case step.At > 990*time.Second:
			return "before-action"
		}
		return "start"
	}), "api.created before-action deletion from-action operator.reconcile pod.started start")
	for seed := range samples {
		s := parse(t, "duration: 1h\nservices: [{name: web}]")
		s.Steps = slices.DeleteFunc(sample(seed, o).Steps, func(step spec.Step) bool { return !fault.In(step) })
		_, err := spec.Parse("observed.yaml", spec.Marshal(s), spec.WithProcesses("operator/a", "operator/blind"))
		if err != nil {
			t.Fatal(err)
		}
	}
}
