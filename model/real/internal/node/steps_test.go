package node_test

import (
	"os"
	"strings"
	"testing"

	"example.com/simrun/scenarios/spec"
)

// The cases that say what steps and faults do on the models hold of the real code too.
func TestStepsMeanWhatTheyDoOnTheModels(t *testing.T) {
	for _, file := range []string{"commands.yaml", "faults.yaml"} {
		data, err := os.ReadFile("../../../testdata/cases/" + file)
		if err != nil {
			t.Fatal(err)
		}
		for text := range strings.SplitSeq(string(data), "\n---\n") {
			shows, _, _ := strings.Cut(strings.TrimPrefix(text, "# "), "\n")
			t.Run(shows, func(t *testing.T) {
				modern := inline(text)
				modern.Release = string(spec.Modern.Release())
				r := modern.play(t)
				wantVerdict(t, r)
				if warnings := strings.Join(r.Warnings, "\n"); strings.Contains(warnings, "never f") || strings.Contains(warnings, "nothing") {
					t.Error(warnings)
				}
			})
		}
	}
}

// Several events are learnt from log calls, which a new release may reword.
func TestBothEnginesGiveTheSameEvents(t *testing.T) {
	scenario := inline(`
nodes: [{name: a, cpu: 3}, {name: b}, {name: c}, {name: d, cpu: 1}, {name: e}]
images: {brief: {exits: 5s}}
pods:
  - {name: web, node: a, cpu: 1, readinessProbe: {}, preStop: 2s}
  - {name: once, node: a, image: brief, restartPolicy: Never}
  - {name: stranded, node: b}
  - {name: victim, node: d, cpu: 1}
  - {name: filler, node: a, cpu: 1}
steps:
  - {at: 1s, create: pod/late, node: a, activeDeadline: 10s}
  - {at: 1s, create: pod/picky, nodeSelector: {disk: none}}
  - {at: 1s, create: pod/etcd, node: d, cpu: 1, priorityClassName: system-node-critical}
  - {at: 1s, unhealthy: pod/web, for: 45s}
  - {at: 30s, set: pod/web, cpu: 1500m}
  - {at: 40s, set: pod/web, cpu: 2500m}
  - {at: 60s, delete: pod/web}
  - {at: 1s, reboot: node/b, for: 2m}
  - {at: 2s, delete: node/b}
  - {at: 3m, partition: node/*, for: 90s}`)
	for _, scenario.Models = range []bool{true, false} {
		r := scenario.play(t)
		for _, kind := range []spec.Event{
			spec.ProbeFailed, spec.PodUnready, spec.PodFinished, spec.PodOverdue, spec.PodPreempted, spec.PodPreStop, spec.PodResized,
			spec.PodResizeDeferred, spec.PodUnschedulable, spec.PodCollected, spec.NodeRegistered, spec.NodeUnreachable, spec.ZoneDisrupted,
		} {
			if len(r.of(kind)) == 0 {
				t.Errorf("no %s, with Models %t", kind, scenario.Models)
			}
		}
	}
}
