package cluster

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestCommandsThatComeToNothingAreSaid(t *testing.T) {
	const guarded = "nodes: [a, b]\npods: [{name: web, node: a, labels: {app: web}}, {name: etcd, node: b, source: file}]\n" +
		"budgets: [{name: web, minAvailable: 1, selector: {app: web}}]\nduration: 1m\nsteps:\n"
	for _, c := range []struct {
		steps, warning string
		endsBy         time.Duration
	}{
		{"- {at: 1s, drain: node/a}", "drain node/a never finished: a budget still kept pod/web on node/a", 2 * time.Minute},
		{"- {at: 1s, drain: node/a, timeout: 5m}", "drain node/a gave up: a budget still kept pod/web on node/a after 5m", 6 * time.Minute},
		{"- {at: 1s, evict: pod/etcd}", "evict pod/etcd did nothing: a static pod cannot be evicted", time.Minute},
		{"- {at: 1s, unhealthy: pod/web, probe: liveness, for: 5s}", "unhealthy pod/web touched nothing", time.Minute},
		{"- {at: 1s, unhealthy: pod/web, for: 5s}\nera: before-2994", "unhealthy pod/web touched nothing", time.Minute},
		{"- {at: 1s, always: pod/web, running: 1, for: 1h}", "always pod/web was cut short by the scenario's duration", time.Minute},
	} {
		o, _ := play(t, guarded+c.steps, Options{})
		if got, want := o.Warnings(), []string{"line 8: " + c.warning}; !slices.Equal(got, want) || o.Err != nil || o.End > c.endsBy {
			t.Errorf("%s\nends at %s with %q, %v", c.steps, o.End, got, o.Err)
		}
	}
}

func TestAReplacementGivesUpAsKubectlDoes(t *testing.T) {
	o, _ := play(t, "pods: [{name: web, node: a}]\nsteps: [{at: 1s, pause: kubelet/a/api, for: 6m}, {at: 1s, set: pod/web, config: new}]", Options{})
	want := "line 4: set pod/web gave up: pod/web was still being deleted after 5m"
	if got := o.Warnings(); !slices.Contains(got, want) || o.Summaries()["pod/web"].Running != 0 {
		t.Errorf("got %q", got)
	}
}

// A glob takes one node at a time, and gives back only those that it cordoned.
func TestDrainOfAGlob(t *testing.T) {
	_, events := play(t, `nodes: [a, {name: b, unschedulable: true}, c]
pods: [{name: x, node: a}, {name: y, node: b}]
steps: [{at: 1s, drain: node/*}]`, Options{})
	var got []string
	for _, e := range events {
		_, what, _ := strings.Cut(e, " ")
		if strings.HasPrefix(what, "pod.evicted") || strings.Contains(what, "drain") || strings.HasPrefix(what, "node.") {
			got = append(got, what)
		}
	}
	cordons := slices.DeleteFunc(slices.Clone(got), func(e string) bool { return !strings.Contains(e, "tainted") })
	got = slices.DeleteFunc(got, func(e string) bool { return strings.Contains(e, "tainted") })
	want := []string{
		"action.drain node/*", "pod.evicted pod/x", "node.drained node/a", "pod.evicted pod/y", "node.drained node/b",
		"node.drained node/c", "drain.finished node/*",
	}
	if !slices.Equal(got, want) || slices.Contains(cordons, "node.untainted node/b") || !slices.Contains(cordons, "node.untainted node/a") {
		t.Errorf("got %q and %q", got, cordons)
	}
}

func TestTheAPIServerIsRestartedOnlyByName(t *testing.T) {
	for step, relists := range map[string]bool{"restart: apiserver": true, "outage: apiserver": false, "restart: '*r'": false} { //maporder:ok each stands alone
		_, events := play(t, "pods: [{name: a, node: n}]\nsteps: [{at: 1s, "+step+", for: 3s}, {at: 2s, create: pod/b}]", Options{})
		if got := slices.ContainsFunc(events, func(e string) bool { return strings.HasSuffix(e, "informer.relisted kubelet/n/api") }); got != relists {
			t.Errorf("%s: relists is %t", step, got)
		}
	}
}
