package format_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/simrun/scenarios/spec"
)

const soundPod = `{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{image: a}]}}`

func deploymentWith(specFields, podFields string) string {
	return `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {` + specFields +
		`selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {` + podFields + `}}}}`
}

// The release f502e4d opens a scenario with any of these.
func TestAScenarioOpensWithFaultsThatTheFirstReleaseDidNotSee(t *testing.T) {
	for _, c := range []struct {
		manifest, skipped string
		objects           int
	}{
		{`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 3}}`, "the StatefulSet at story.yaml:5 (this StatefulSet has no containers)", 1},
		{`{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: d}, spec: {selecter: {}}}`, `the DaemonSet at story.yaml:5 (unknown field "selecter"`, 1},
		{`{apiVersion: batch/v2alpha1, kind: Job, metadata: {name: j}}`, "the Job at story.yaml:5 (cannot read", 1},
		{`{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: p}, spec: {minAvailable: 1, maxUnavailable: 1}}`, "the PodDisruptionBudget at", 1},
		{`{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {selector: {a: "b c"}}}`, "the selector of the Service at", 2},
		{`{apiVersion: v1, kind: Node, metadata: {name: m}, spec: {taints: [{key: a, effect: Never}]}}`, "the taints of the Node at", 1},
		{deploymentWith("progressDeadlineSeconds: -1, ", "containers: [{image: a}]"), "the progress deadline of the Deployment at", 2},
		{deploymentWith("", "restartPolicy: Never, containers: [{image: a}]"), "the restartPolicy and deadline of the Deployment at", 2},
		{deploymentWith("", "nodeName: A_B, containers: [{image: a}]"), "the nodeName of the Deployment at", 2},
		{deploymentWith("", "initContainers: [{name: i}], containers: [{image: a}]"), "(this container has no image)", 2},
		{deploymentWith("", "containers: [{image: a, ports: [{hostPort: 80, protocol: HTTP}]}]"), "a port's protocol of the Deployment at", 2},
	} {
		s := parseBody(t, "manifests:\n- "+soundPod+"\n- "+c.manifest+"\n")
		noted := slices.ContainsFunc(s.Notes, func(note string) bool {
			return strings.HasPrefix(note, "Skipped what is not valid: ") && strings.Contains(note, c.skipped)
		})
		if !noted || len(s.Objects) != c.objects {
			t.Errorf("%s\ngave %d objects and the notes %q", c.manifest, len(s.Objects), s.Notes)
		}
		_, err := spec.Parse("app.yaml", []byte(c.manifest))
		if err == nil {
			t.Errorf("%s\nis no error by itself", c.manifest)
		}
	}
}

func TestAScenarioThatCannotOpenNamesItsFaultyManifest(t *testing.T) {
	const set = "manifests:\n- {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 3}}\n"
	for body, want := range map[string]string{
		set + "steps: [{at: 1s, delete: statefulset/db}]":         "this StatefulSet has no containers",
		"manifests:\n- " + deploymentWith("", "containers: [{}]"): "this container has no image",
	} {
		_, err := spec.Parse("story.yaml", []byte(preamble+body))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v, want %q", body, err, want)
		}
	}
}
