package operator

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/simrun/model/operator"
	"example.com/simrun/scenarios/spec"
)

const start = `apiVersion: simrun/v1
kind: Scenario
steps:
  - {at: 1s, create: {apiVersion: example.com/v1, kind: App, metadata: {name: web}, spec: %s}}
`

func apps(hasty bool) operator.Operator {
	return operator.Operator{Name: "apps", CRDs: []string{"crd.yaml"}, Setup: reconciler{hasty: hasty}.setup}
}

func write(t *testing.T, appSpec, steps string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "scenario.yaml")
	err := os.WriteFile(file, []byte(fmt.Sprintf(start, appSpec)+steps), 0o644)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func load(t *testing.T, file string) *spec.Scenario {
	t.Helper()
	s, err := spec.Load(file, spec.KeepManifests(), spec.WithProcesses("operator/apps"))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestItLivesThroughFaults(t *testing.T) {
	operator.Test(t, write(t, "{}", `
  - {at: 20s, expect: deployment/web, ready: 2}
  - {at: 21s, disconnect: operator/apps/apps, for: 5s}
  - {at: 22s, set: app.example.com/web, spec: {replicas: 3}}
  - {at: 70s, expect: deployment/web, ready: 3}
  - {at: 71s, restart: operator/apps}
  - {at: 80s, set: app.example.com/web, spec: {replicas: 1}}
  - {at: 130s, expect: deployment/web, ready: 1}
`), apps(false))
}

func TestAMistakeIsCaughtAndReplays(t *testing.T) {
	s := load(t, write(t, "{}", "  - {when: {event: api.created, object: serviceaccount/web}, restart: operator/apps}\n"))
	digests := map[string]bool{}
	for range 3 {
		result, err := operator.Run(t, s, apps(true))
		if err != nil || result.OK {
			t.Fatalf("got %+v, %v", result, err)
		}
		digests[result.Variants[0].Digest] = true
	}
	if len(digests) != 1 {
		t.Errorf("the runs differ: %v", digests)
	}
	result, err := operator.Run(t, s, apps(false))
	if err != nil || !result.OK {
		t.Errorf("mended, got %+v, %v", result, err)
	}
}

func TestTheRulesOfACRDHold(t *testing.T) {
	_, err := operator.Run(t, load(t, write(t, "{replicas: 10}", "")), apps(false))
	if err == nil || !strings.Contains(err.Error(), "too many") {
		t.Errorf("got %v", err)
	}
}
