package format_test

import (
	"strings"
	"testing"

	"example.com/simrun/scenarios/spec"
)

func TestWhatAnApplyKeepsSurvivesWriting(t *testing.T) {
	s := parseBody(t, `manifests: &node {apiVersion: v1, kind: Node, metadata: {name: a}}
steps:
  - {at: 1s, set: node/a, unschedulable: true, labels: {zone: b}}
  - {at: 2s, apply: *node}`)
	again, err := spec.Parse("again.yaml", spec.Marshal(s))
	if err != nil {
		t.Fatal(err)
	}
	node := spec.Ref{Kind: spec.KindNode, Name: "a"}
	want := []spec.Kept{{Object: node, Field: "unschedulable"}, {Object: node, Field: "labels", Key: "zone"}}
	wantSame(t, s.Steps[1].Action.(spec.Apply).Keeps, want)
	wantSame(t, again.Steps[1].Action.(spec.Apply).Keeps, want)
}

func TestKeepNamesAFieldOfAnAppliedObject(t *testing.T) {
	for keep, want := range map[string]string{
		"{of: pod/b, field: cpu}":      "not among",
		"{of: pod/a, field: replicas}": "unknown field",
		"{of: pod/a, field: labels}":   `need a "key"`,
	} {
		_, err := spec.Parse("a.yaml", []byte(preamble+"steps: {at: 1s, apply: {pods: a}, keep: "+keep+"}"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", keep, err)
		}
	}
}
