package model

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/seeded"
	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

func mustParse(b *testing.B, text []byte) *spec.Scenario {
	b.Helper()
	s, err := spec.Parse("bench.yaml", text)
	if err != nil {
		b.Fatal(err)
	}
	return s
}

// runClean makes one unrecorded run under modern and the file's settings, with every check on.
func runClean(b *testing.B, s *spec.Scenario, seed int) *cluster.Outcome {
	outcome := cluster.Play(b.Context(), s, cluster.Options{Settings: s.Base.Settings(), Checks: spec.Invariants(), Chooser: sim.Seed(seed)})
	if outcome.Err != nil || len(outcome.Findings) > 0 {
		b.Fatal(outcome.Err, outcome.Findings)
	}
	return outcome
}

// benchmarkRuns reports simulated time over real time on one core, the garbage
// collector's share included.
func benchmarkRuns(b *testing.B, s *spec.Scenario) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	seeded.Pace(b)
	b.ReportAllocs()
	var simulated time.Duration
	var steps int64
	for seed := 0; b.Loop(); seed++ {
		outcome := runClean(b, s, seed)
		simulated, steps = simulated+outcome.End, steps+outcome.Steps
	}
	b.ReportMetric(float64(simulated)/float64(b.Elapsed()), "x-real-time")
	b.ReportMetric(float64(steps)/float64(b.N), "steps/op")
}

func BenchmarkRestartRace(b *testing.B) {
	text, _ := scenarios.Read("restart-race")
	benchmarkRuns(b, mustParse(b, text))
}

func BenchmarkRollout(b *testing.B) {
	benchmarkRuns(b, mustParse(b, []byte(`
apiVersion: simrun/v1
kind: Scenario
duration: 20s
settings: {podStart: 0s, podReady: 500ms}
deployments: [{name: web, replicas: 10}]
steps:
  - {at: 1s, set: deployment/web, image: v2}
  - {at: 1500ms, restart: controller-manager}
`)))
}

// largeCluster has 30 pods a node, in Deployments of 30. Within ten minutes every
// kubelet restarts and a tenth of the Deployments roll.
func largeCluster(b *testing.B, nodes int) *spec.Scenario {
	var text strings.Builder
	fmt.Fprintf(&text, "apiVersion: simrun/v1\nkind: Scenario\nduration: 10m\nnodes: [{name: node, count: %d}]\ndeployments:\n", nodes)
	for i := range nodes {
		fmt.Fprintf(&text, "  - {name: app-%d, replicas: 30}\n", i)
	}
	text.WriteString("steps:\n")
	const window = 8 * time.Minute
	for i := range nodes {
		at := (time.Second + window*time.Duration(i)/time.Duration(nodes)).Milliseconds()
		fmt.Fprintf(&text, "  - {at: %dms, restart: kubelet/node-%d, for: 5s}\n", at, i+1)
		if i%10 == 0 {
			fmt.Fprintf(&text, "  - {at: %dms, set: deployment/app-%d, image: v2}\n", at, i)
		}
	}
	return mustParse(b, []byte(text.String()))
}

// BenchmarkLargeCluster runs 5,000 nodes, and 500 nodes five times before and after,
// so that both are timed for about as long. Several such rounds even out drift. The
// memory is all that the process has taken from the system by the end.
func BenchmarkLargeCluster(b *testing.B) {
	const rounds = 5
	small, large := largeCluster(b, 500), largeCluster(b, 5000)
	timed := func(s *spec.Scenario, times int) (mean time.Duration) {
		for range times {
			debug.FreeOSMemory()
			start := time.Now()
			runClean(b, s, 1)
			mean += time.Since(start) / time.Duration(times)
		}
		return mean
	}
	var smallTime, largeTime time.Duration
	for b.Loop() {
		for range rounds {
			smallTime += timed(small, 5) / (2 * rounds)
			largeTime += timed(large, 1) / rounds
			smallTime += timed(small, 5) / (2 * rounds)
		}
	}
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(memory)
	b.ReportMetric(float64(large.Duration)*float64(b.N)/float64(largeTime), "x-real-time")
	b.ReportMetric(float64(largeTime)/float64(smallTime), "x-500-nodes")
	b.ReportMetric(float64(memory[0].Value.Uint64())/(1<<20), "MiB")
}
