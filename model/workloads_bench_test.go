package model

import "testing"

// A sync of each of these controllers reads all its pods, as upstream's does.
func BenchmarkLargeWorkload(b *testing.B) {
	for _, w := range []struct{ name, text string }{
		{"DaemonSet", `
nodes: [{name: node, count: 1000}]
daemonSets: [{name: agent, maxUnavailable: 10%}]
steps:
  - {at: 10s, set: ds/agent, image: v2}
  - {at: 5m, expect: ds/agent, images: {v2: 1000}}`},
		{"StatefulSet", `
nodes: [{name: node, count: 10}]
statefulSets: [{name: db, replicas: 300}]
steps:
  - {at: 10s, set: sts/db, image: v2}
  - {at: 30m, expect: sts/db, images: {v2: 300}}`},
		{"Job", `
nodes: [{name: node, count: 50}]
jobs: [{name: batch, parallelism: 500, completions: 10000}]
steps:
  - {at: 10m, expect: job/batch, complete: true, succeeded: 10000}`},
	} {
		b.Run(w.name, func(b *testing.B) {
			benchmarkRuns(b, mustParse(b, []byte("apiVersion: simrun/v1\nkind: Scenario"+w.text)))
		})
	}
}
