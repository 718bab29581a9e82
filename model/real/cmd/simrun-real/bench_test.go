package main

import (
	"syscall"
	"testing"

	"example.com/simrun/model"
	"example.com/simrun/scenarios/spec"
)

// benchmarkRuns reports the scenario's duration over real time. That takes in the start
// of each run's process, and its warm-up.
func benchmarkRuns(b *testing.B, s *spec.Scenario) {
	for b.Loop() {
		s.Seed++
		if v := play(b, s, model.Options{Jobs: 1}); !v.OK {
			b.Fatalf("seed %d broke %v", s.Seed, v.Violated)
		}
	}
	b.ReportMetric(float64(s.Duration)*float64(b.N)/float64(b.Elapsed()), "x-real-time")
}

func BenchmarkOneKubelet(b *testing.B) { benchmarkRuns(b, bundled(b, "restart-race")) }

func BenchmarkThreeNodes(b *testing.B) { benchmarkRuns(b, onLatest(b, []byte(threeNodes))) }

// BenchmarkTwentyNodes also reports the memory of the largest child so far.
func BenchmarkTwentyNodes(b *testing.B) {
	benchmarkRuns(b, onLatest(b, []byte(`
apiVersion: simrun/v1
kind: Scenario
duration: 10m
nodes: [{name: node, count: 20}]
deployments: [{name: web, replicas: 100}]
steps:
  - {at: 10s, set: deployment/web, image: v2}
  - {at: 2m, restart: kubelet/node-2, for: 2m}
`)))
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(usage.Maxrss)/1024, "MiB")
}
