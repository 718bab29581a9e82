package model

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/simrun/scenarios/spec"
)

// benchmarkGrowth reports the cost of a scenario beside that of one a tenth of its size,
// which runs five times before it and five times after.
func benchmarkGrowth(b *testing.B, size int, body func(size int) string) {
	const preamble = "apiVersion: simrun/v1\nkind: Scenario\n"
	small, large := mustParse(b, []byte(preamble+body(size/10))), mustParse(b, []byte(preamble+body(size)))
	timed := func(s *spec.Scenario, times int) time.Duration {
		start := time.Now()
		for range times {
			runClean(b, s, 1)
		}
		return time.Since(start)
	}
	var smallTime, largeTime time.Duration
	for b.Loop() {
		smallTime += timed(small, 5) / 10
		largeTime += timed(large, 1)
		smallTime += timed(small, 5) / 10
	}
	b.ReportMetric(float64(largeTime)/float64(smallTime), "x-a-tenth")
}

func BenchmarkGrowthOfARollout(b *testing.B) {
	benchmarkGrowth(b, 20_000, func(replicas int) string {
		return fmt.Sprintf(`nodes: [{name: node, count: %d}]
deployments: [{name: web, replicas: %d}]
steps: [{at: 1s, set: deployment/web, image: v2}]`, replicas/25, replicas)
	})
}

// Each step waits for one more scale-up than the step before it.
func BenchmarkGrowthOfWhenSteps(b *testing.B) {
	benchmarkGrowth(b, 10_000, func(steps int) string {
		var text strings.Builder
		fmt.Fprintf(&text, "duration: %ds\npods: [{name: db, node: node-1}]\ndeployments: [{name: web, replicas: 2}]\nsteps:\n", 2*steps+60)
		for i := range steps {
			fmt.Fprintf(&text, "  - {at: %ds, set: deployment/web, replicas: 3}\n  - {at: %ds, set: deployment/web, replicas: 2}\n", 2*i+1, 2*i+2)
			fmt.Fprintf(&text, "  - {when: {event: api.scaled-up, object: rs/*, nth: %d}, expect: pod/db, running: 1}\n", i+1)
		}
		return text.String()
	})
}
