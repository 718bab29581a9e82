package manifest

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"
	"time"
)

// dumpOfSize is a List in which each Deployment has a ReplicaSet and eight pods.
func dumpOfSize(objects int) string {
	const podSpec = `{containers: [{name: app, image: "app:1", env: [{name: MODE, value: live}], ports: [{containerPort: 80}],
      resources: {requests: {cpu: 100m, memory: 64Mi}}, readinessProbe: {httpGet: {path: /ready, port: 80}}}]`
	var b strings.Builder
	item := func(apiVersion, kind, name, ownerKind, owner, spec string) {
		fmt.Fprintf(&b, "- apiVersion: %s\n  kind: %s\n  metadata:\n    name: %s\n    labels: {app: a}\n", apiVersion, kind, name)
		if owner != "" {
			fmt.Fprintf(&b, "    ownerReferences: [{apiVersion: apps/v1, controller: true, kind: %s, name: %s}]\n", ownerKind, owner)
		}
		fmt.Fprintf(&b, "  spec: %s\n  status:\n    conditions:\n%s", spec,
			strings.Repeat("    - lastTransitionTime: \"2025-03-01T09:00:00Z\"\n      status: \"True\"\n      type: Ready\n", 10))
	}
	b.WriteString("apiVersion: v1\nitems:\n")
	for i := range objects / 10 {
		name := fmt.Sprint("app-", i)
		workload := "{replicas: 8, selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: " + podSpec + "}}}"
		item("apps/v1", "Deployment", name, "", "", workload)
		item("apps/v1", "ReplicaSet", name+"-abc", "Deployment", name, workload)
		for j := range 8 {
			item("v1", "Pod", fmt.Sprint(name, "-abc-", j), "ReplicaSet", name+"-abc", fmt.Sprint(podSpec, ", nodeName: node-", i, "}"))
		}
	}
	return b.String() + "kind: List\n"
}

// readCost is the cost of reading a dump: its seconds, the bytes allocated, and the
// most bytes that were live at once, the text aside.
type readCost struct{ seconds, allocated, peak float64 }

func (c *readCost) measure(b *testing.B, dump []byte, objects int) {
	read := func(name string) float64 {
		sample := []metrics.Sample{{Name: name}}
		metrics.Read(sample)
		return float64(sample[0].Value.Uint64())
	}
	const live, allocs = "/gc/heap/live:bytes", "/gc/heap/allocs:bytes"
	runtime.GC()
	idle, allocated, start := read(live), read(allocs), time.Now()
	done := make(chan Set)
	go func() {
		set, _ := new(Reader).ReadBytes("dump", dump)
		done <- set
	}()
	for tick := time.Tick(5 * time.Millisecond); ; {
		select {
		case <-tick:
			c.peak = max(c.peak, read(live)-idle)
		case set := <-done:
			if len(set.Objects) != objects/10 {
				b.Fatalf("read %d Deployments from %d objects", len(set.Objects), objects)
			}
			c.seconds += time.Since(start).Seconds()
			c.allocated += read(allocs) - allocated
			return
		}
	}
}

// BenchmarkManifestGrowth reads 1,000 and 10,000 objects. Ratios of 10 are linear.
func BenchmarkManifestGrowth(b *testing.B) {
	for _, format := range []string{"yaml", "json"} {
		b.Run(format, func(b *testing.B) {
			dump := func(objects int) []byte {
				if format == "json" {
					return []byte(manifestAsJSON(b, dumpOfSize(objects)))
				}
				return []byte(dumpOfSize(objects))
			}
			few, many := dump(1_000), dump(10_000)
			var small, large readCost
			for b.Loop() {
				small.measure(b, few, 1_000)
				large.measure(b, many, 10_000)
			}
			b.ReportMetric(large.seconds/small.seconds, "time-ratio")
			b.ReportMetric(large.allocated/small.allocated, "alloc-ratio")
			b.ReportMetric(large.peak/float64(len(many)), "peak-heap/file")
			b.ReportMetric(float64(b.N)*10_000/large.seconds, "objects/s")
		})
	}
}

func BenchmarkFromManifest(b *testing.B) {
	deployment := []byte(manifestAsJSON(b, strings.Split(manifestSample(b, "app.yaml"), "---\n")[4]))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := FromManifest(deployment); err != nil {
			b.Fatal(err)
		}
	}
}
