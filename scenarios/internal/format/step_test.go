package format_test

import (
	"cmp"
	"strings"
	"testing"

	"example.com/simrun/scenarios/spec"
)

const stepStage = `nodes: [n1, {name: lone, sources: [file]}]
pods: [web]
deployments: d
statefulSets: db
jobs: j
manifests: [{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}]
steps: `

func parseStep(step string) (*spec.Scenario, error) {
	return spec.Parse("f.yaml", []byte(preamble+stepStage+"{at: 1s, "+step+"}"), spec.KeepManifests())
}

func TestHowStepsAreReadAndWritten(t *testing.T) {
	for _, c := range []struct{ given, written string }{
		{"scale: deploy/d, replicas: 3", "set: deployment/d, replicas: 3"},
		{"set: sts/db, partition: 2", ""},
		{"partition: Nodes/n1, for: 1s", "partition: node/n1, for: 1s"},
		{"drain: no/n*, timeout: 90s", "drain: node/n*, timeout: 1m30s"},
		{"evict: pod, node: n1, count: 2", ""},
		{"unhealthy: pod, of: sts/db, node: n1, probe: startup, for: 5s", ""},
		{"restart: APIServer", "restart: apiserver"},
		{"delay: kubelet/n1/node, for: 1s", "delay: kubelet/n1/nodes, for: 1s"},
		{`expect: deployment/d, ready: "<3", running: "> 1", created: 2..2, revisions: {1: 1 .. 4}`,
			`expect: deployment/d, ready: "<=2", running: ">=2", created: 2, revisions: {1: "1..4"}`},
		{"expect: pod/db-0, phase: failed, node: n1, exists: yes", "expect: pod/db-0, phase: Failed, node: n1, exists: true"},
		{"always: node/n1, for: 5s, ready: false", ""},
		{"always: widget.example.com/a, for: 5s, status: {phase: Ready}", ""},
		{"set: widget.example.com/a, drain: true", ""},
	} {
		s, err := parseStep(c.given)
		if err != nil {
			t.Errorf("%s: %v", c.given, err)
			continue
		}
		want := "{at: 1s, " + cmp.Or(c.written, c.given) + "}"
		if _, got, _ := strings.Cut(string(spec.Marshal(s)), "steps:"); !strings.Contains(got, want) {
			t.Errorf("%s is written as%s", c.given, got)
		}
	}
}

func TestMistakesInSteps(t *testing.T) {
	for _, c := range []struct{ step, problem string }{
		{"scale: job/j, replicas: 1", "not a job"},
		{"scale: deployment/d", `scale needs "replicas"`},
		{"scale: deployment/d, replicas: 300001", "above the limit"},
		{"drain: n1", "write node/NAME"},
		{"drain: node/x*", `no node matches "x*"`},
		{"drain: node/n1, timeout: 0s", "leave it out for no limit"},
		{"reboot: node/n2, for: 1s", `did you mean "node/n1"`},
		{"partition: node/n1", `needs "for"`},
		{"restart: api*", "is apiserver, and this needs a process"},
		{"delay: kubelet/lone/nodes, for: 1s", "unknown target"},
		{"evict: pod/web, node: n1", "goes with the bare word pod"},
		{"delete: deployment/d, node: n1", "goes with"},
		{"crash: pod, node: n2", "unknown object"},
		{"crash: pod, of: deployment/d, node: n2", "unknown object"},
		{"unhealthy: pod/web, probe: ready, for: 1s", "readiness"},
		{"always: pod/web, for: 1s", "needs a field to check"},
		{"always: widget.example.com/a, for: 1s", "needs a field to check"},
		{"expect: pod/web, running: '<0'", "no count satisfies"},
		{"expect: pod/web, running: 4..2", "no count satisfies"},
		{"expect: pod/web, running: '=>2'", "is not a comparison"},
		{"expect: node/n1, ready: 1", "neither true nor false"},
	} {
		_, err := parseStep(c.step)
		if err == nil || !strings.Contains(err.Error(), c.problem) || strings.Count(err.Error(), "f.yaml:") != 1 {
			t.Errorf("%s\ngave %v\nwant one error with %q", c.step, err, c.problem)
		}
	}
}
