package controlplane_test

import (
	"strings"
	"testing"

	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/real/internal/controlplane"
	"example.com/simrun/scenarios/spec"
)

func parse(t *testing.T, body string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("test.yaml", []byte("apiVersion: simrun/v1\nkind: Scenario\n"+body), spec.KeepManifests())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOnlyWhatCanBeInvolvedIsStarted(t *testing.T) {
	const (
		lone   = "pods: [{name: a, node: n}]\n"
		ailing = "controller-manager node-lifecycle-controller taint-eviction-controller"
	)
	for _, c := range []struct{ body, want string }{
		{lone + "steps: [{at: 1s, restart: kubelet/n, for: 2s}, {at: 1s, delay: kubelet/n/api, for: 5m}, {at: 9s, delete: pod/a}]", ""},
		{lone + "steps: [{at: 1s, restart: kubelet/n, for: 1m}]", ailing},
		{lone + "steps: [{at: 1s, pause: 'kubelet/*', for: 20s}, {at: 21s, outage: apiserver, for: 20s}]", ailing},
		{lone + "steps: [{at: 1s, fail: kubelet/n, count: 9}]", ailing},
		{lone + "steps: [{at: 1s, partition: node/n, for: 5s}, {at: 1s, evict: pod/a}]", ""},
		{lone + "steps: [{at: 1s, partition: node/n, for: 20s}, {at: 21s, restart: apiserver, for: 20s}]", ailing},
		{lone + "steps: [{at: 1s, reboot: node/n, for: 1s}]", ailing},
		{lone + "nodes: [{name: n, taints: ['k:NoExecute']}]", ailing},
		{lone + "steps: [{at: 1s, drain: node/n}]", ailing + " pod-garbage-collector"},
		{lone + "steps: [{at: 1s, fail: kubelet/n, resource: pods, count: 9}]", ""},
		{lone + "steps: [{at: 1s, delete: node/n}]", ailing + " pod-garbage-collector garbage-collector"},
		{lone + "steps: [{at: 1s, delete: pod/a, cascade: foreground}]", "controller-manager garbage-collector"},
		{lone + "steps: [{at: 1s, pause: scheduler/workers, for: 1s}]", "scheduler"},
		{"pods: [a]", "scheduler"},
		{"deployments: [a]", "controller-manager scheduler replicaset-controller deployment-controller garbage-collector"},
		{lone + "steps: [{at: 1s, create: rc/b}]", "controller-manager scheduler replicaset-controller garbage-collector"},
		{
			"manifests: [{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}}]",
			"controller-manager scheduler job-controller cronjob-controller pod-garbage-collector garbage-collector",
		},
	} {
		if got := strings.Join(controlplane.Processes(parse(t, c.body)), " "); got != c.want {
			t.Errorf("%s\nstarts %q, want %q", c.body, got, c.want)
		}
	}
}
func TestAnInformerIsPrivateOnlyIfAStepReachesItAlone(t *testing.T) {
	for step, want := range map[string]bool{ //maporder:ok each stands alone
		"delay: replicaset-controller/pods, for: 1s":        true,
		"delay: replicaset-controller/replicasets, for: 1s": false,
		"delay: deployment-controller/pods, for: 1s":        false,
		"delay: controller-manager/pods, for: 1s":           false,
		"delay: '*/pods', for: 1s":                          false,
		"restart: replicaset-controller":                    true,
		"restart: '*-controller'":                           true,
		"restart: controller-manager":                       false,
		"pause: replicaset-controller, for: 1s":             true,
		"pause: replicaset-controller/workers, for: 1s":     false,
		"fail: replicaset-controller":                       true,
		"fail: replicaset-controller, verb: create":         false,
	} {
		s := parse(t, "deployments: [a]\nsteps: [{at: 1s, "+step+"}]")
		if got := controller.Isolated(s, spec.ReplicaSetController, spec.Pods); got != want {
			t.Errorf("%s: private is %t, want %t", step, got, want)
		}
	}
}

func TestAWatchThatMayBreakWhilePausedIsWarnedOf(t *testing.T) {
	for steps, want := range map[string]bool{ //maporder:ok each stands alone
		"{at: 1s, pause: scheduler/pods, for: 9s}, {at: 5s, outage: apiserver, for: 1s}":    true,
		"{at: 1s, pause: scheduler/pods, for: 2s}, {at: 5s, outage: apiserver, for: 1s}":    false,
		"{at: 1s, pause: scheduler/workers, for: 9s}, {at: 5s, outage: apiserver, for: 1s}": false,
	} {
		if got := controlplane.MayBreakPausedWatch(parse(t, "steps: ["+steps+"]").Steps); got != want {
			t.Errorf("%s: %t", steps, got)
		}
	}
}
