package format_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"example.com/simrun/scenarios/spec"
)

func TestAScenarioKnowsItsInputs(t *testing.T) {
	t.Chdir(t.TempDir())
	const service = "{apiVersion: v1, kind: Service, metadata: {name: s}}"
	for path, text := range map[string]string{
		"story.yaml": preamble + "manifests: app\nsteps: {at: 1s, apply: next.yaml}", "next.yaml": service,
		"app/deep/service.yaml": service, "app/values.yaml": "a: b", "app/README": "",
	} {
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
	folder := []string{filepath.Join("app", "deep", "service.yaml"), filepath.Join("app", "values.yaml")}
	for path, want := range map[string][]string{"story.yaml": {"story.yaml", folder[0], folder[1], "next.yaml"}, "app": folder, "next.yaml": {"next.yaml"}} {
		s, err := spec.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		wantSame(t, s.Inputs, want)
	}
}

func TestAScenarioKnowsWhetherItsNodesWereMadeUp(t *testing.T) {
	for body, want := range map[string]bool{
		"pods: {name: a, node: n}": true, "nodes: []": false, "nodes: n": false, "manifests: {apiVersion: v1, kind: Node, metadata: {name: n}}": false,
	} {
		wantSame(t, parseBody(t, body).DefaultNodes, want)
	}
}
