package controlplane_test

import (
	"testing"
	"time"

	"example.com/simrun/sim"
)

// BenchmarkRun plays each run in a process of its own, and counts that process's start.
func BenchmarkRun(b *testing.B) {
	for _, name := range []string{"everything", "twenty-nodes"} {
		b.Run(name, func(b *testing.B) {
			var played, cpu time.Duration
			var peak int64
			for seed := sim.Seed(1); b.Loop(); seed++ {
				r := play(b, request{File: "testdata/" + name + ".yaml", Seed: seed, Unrecorded: true})
				played, cpu, peak = played+r.End, cpu+time.Duration(r.usage.Utime.Nano()+r.usage.Stime.Nano()), max(peak, r.usage.Maxrss)
			}
			b.ReportMetric(float64(played)/float64(b.Elapsed()), "x-wall")
			b.ReportMetric(float64(played)/float64(cpu), "x-cpu")
			b.ReportMetric(float64(peak)/1024, "peak-MiB")
		})
	}
}
