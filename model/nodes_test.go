package model

import (
	"fmt"
	"runtime/metrics"
	"strings"
	"testing"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// zonedCluster has five zones of a size, with so many pods a node. The first node of
// zone a, or with a glob all of it, is cut off for ten minutes.
func zonedCluster(tb testing.TB, zone, podsPerNode int, lost string) *spec.Scenario {
	tb.Helper()
	var text strings.Builder
	text.WriteString("apiVersion: simrun/v1\nkind: Scenario\nduration: 11m\nnodes:\n")
	for _, name := range "abcde" {
		fmt.Fprintf(&text, "  - {name: %c, count: %d, labels: {topology.kubernetes.io/zone: %[1]c}}\n", name, zone)
	}
	text.WriteString("deployments:\n")
	for i := range 5 * zone {
		fmt.Fprintf(&text, "  - {name: app-%d, replicas: %d}\n", i, podsPerNode)
	}
	fmt.Fprintf(&text, "steps: [{at: 10s, partition: node/%s, for: 10m}]\n", lost)
	s, err := spec.Parse("zones.yaml", []byte(text.String()))
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

// The loss of a node costs about as much beside a thousand healthy ones as beside ten.
func TestHealthyHeartbeatsTakeNoStep(t *testing.T) {
	steps := func(zone int) int64 {
		s := zonedCluster(t, zone, 1, "a-1")
		outcome := cluster.Play(t.Context(), s, cluster.Options{Settings: s.Base.Settings(), Chooser: sim.Seed(1)})
		if outcome.Err != nil {
			t.Fatal(outcome.Err)
		}
		return outcome.Steps
	}
	const fewest, most = 2, 200
	small, large := steps(fewest), steps(most)
	if added := int64(5 * (most - fewest)); large-small >= added/2 {
		t.Errorf("%d steps with ten nodes, and %d with %d more", small, large, added)
	}
}

// BenchmarkZoneLoss loses 1,000 of 5,000 nodes, with 30,000 of 150,000 pods.
func BenchmarkZoneLoss(b *testing.B) {
	benchmarkRuns(b, zonedCluster(b, 1000, 30, "a-*"))
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(memory)
	b.ReportMetric(float64(memory[0].Value.Uint64())/(1<<20), "MiB")
}
