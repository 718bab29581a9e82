package node_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/simrun/model/real/internal/node"
	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
)

// named is a scenario of testdata or, failing that, of the catalog.
func named(t testing.TB, name string) run {
	t.Helper()
	text, bundled := scenarios.Read(name)
	if !bundled {
		var err error
		text, err = os.ReadFile(filepath.Join("testdata", name+".yaml"))
		if err != nil {
			t.Fatal(err)
		}
	}
	return run{Scenario: string(text), Seed: 1}
}

// inline is a scenario of these lines.
func inline(body string) run {
	return run{Scenario: "apiVersion: simrun/v1\nkind: Scenario\nname: inline\n" + body, Seed: 1}
}

// wantVerdict checks that a run broke what its scenario says, and that each kill has its site.
func wantVerdict(t *testing.T, r result) {
	t.Helper()
	for _, kill := range r.of(spec.PodKilled) {
		if !strings.Contains(kill.Message, "(pkg/kubelet/") {
			t.Errorf("nothing is known to have decided this: %s", kill)
		}
	}
	if !slices.Equal(r.broken(), r.Violates) {
		t.Errorf("it broke %v, want %v:\n%s", r.broken(), r.Violates, r)
	}
}

// wantInOrder checks that text has a match for each pattern, one after another.
func wantInOrder(t *testing.T, text string, patterns ...string) {
	t.Helper()
	rest := text
	for _, pattern := range patterns {
		at := regexp.MustCompile(pattern).FindStringIndex(rest)
		if at == nil {
			t.Fatalf("%q is missing or out of order in:\n%s", pattern, text)
		}
		rest = rest[at[1]:]
	}
}

// Each case says in its description and its expect steps what must hold. This has what
// they cannot say: patterns for its events and then its warnings.
var cases = map[string][]string{
	"restart-race": {
		`32\..* source.seen .* nothing yet from api`, `gate.held .* until it hears from api`,
		`55\..* source.read`, `source.seen`, `config.sent`, `config.taken`, `gate.opened`,
	},
	"empty-source-blocks-cleanup": nil, "gate-blocks-static-pod": nil, "resync-restarts-crashed-pod": nil,
	"seen-before-delivered": nil, "split-first-batch": nil, "wanted-kills": nil,

	"crash-loop":       {`pod.exited`, `pod.started`, `pod.exited`, `pod.backoff .* 10s`, `pod.started`},
	"demanding":        {`pod/web as ready`, `were stood in for`},
	"hooks":            nil,
	"init-and-sidecar": {`20\..* pod.killed`, `pod.stopped .*image log`, `pod.starting .*image log`, `pod.started .*image v1`},
	"instant-runtime":  nil,
	"invalid-manifest": {`refused the manifest of pod/etcd: .*may not reference secrets`, `pod/vast was not running at 0s`},
	"job":              {`1\d\.\d+s pod.killed .*sandbox`, `pod.stopped .*image log`, `as succeeded`},
	"namesake":         {`pod.killed .*no longer lists it, in Kubelet.deletePod`},
	"never-restarts":   {`pod/once as failed`, `kills pod/brief because it has run past its deadline`},
	"node-size":        {`rejects pod/(second because the node has too little CPU|surplus because the node has its full number)`},
	"orphaned-group":   {`kubelet.swept .* 3 containers`},
	"paused-loop":      {` 6\..* config.sent`, `75\..* config.taken`},
	"preemption":       {`kills pod/web because a critical pod needs its room, in CriticalPodAdmissionHandler`},
	"probes":           {`kills pod/hasty because it has failed a probe`, `2[67]\..* pod.ready .*pod/patient`, `pod/patient as ready`},
	"resize":           {`rejects pod/late`},
	"standalone":       {`watch.dropped`},

	"start-outlives-caller": nil,
	"stop-outlives-caller":  {`6\d\.\d+s pod.stopped`, `pod/db as failed`},
	"two-orphans":           {`kubelet.swept .* 2 containers`, `pod.killed .*HandlePodCleanups`, `pod.killed .*HandlePodCleanups`},
	"two-containers": {
		`kills pod/web because its spec has changed, in kubeGenericRuntimeManager.computePodActions`,
		`kills pod/web because it is being deleted, in Kubelet.HandlePodUpdates`, `pod/web as succeeded`,
	},
}

func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if _, listed := cases[strings.TrimSuffix(filepath.Base(file), ".yaml")]; !listed {
			t.Errorf("%s is not among the cases", file)
		}
	}
	for name, patterns := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := named(t, name).play(t)
			wantVerdict(t, r)
			if len(r.Findings) > 1 {
				t.Errorf("one harm gave %d findings", len(r.Findings))
			}
			wantInOrder(t, r.String()+strings.Join(r.Warnings, "\n"), patterns...)
		})
	}
}

func TestFindingsExplainThemselves(t *testing.T) {
	for name, want := range map[string]struct {
		believed string
		story    []string
	}{
		"half-written-manifest": {
			`no longer lists it; decided in Kubelet.deletePod \(pkg/kubelet/kubelet.go:\d+\), having last heard .*REMOVE of \[etcd\] from file`,
			[]string{`fault.corrupt`, `source.read .*skipping 1`, `config.taken .*REMOVE`, `pod.killed`},
		},
		"readmission": {
			`too little CPU left; decided in Kubelet.HandlePodAdditions \(pkg/kubelet/kubelet.go:\d+\), having last heard ADD .* from api at 27`,
			[]string{`fault.restart`, `config.taken .*web`, `pod.rejected`},
		},
		"stale-first-list": {
			`not among the pods .*decided in Kubelet.HandlePodCleanups \(pkg/kubelet/kubelet_pods.go:\d+\), having last heard ADD of \[web\] from api`,
			[]string{`fault.stale`, `gate.opened`, `kubelet.swept`, `pod.killed`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := named(t, name).play(t)
			if len(r.Findings) != 1 || r.Findings[0].Invariant != spec.NoPrematureKill {
				t.Fatalf("it broke %v:\n%s", r.broken(), r)
			}
			wantInOrder(t, r.Findings[0].Believed, want.believed)
			wantInOrder(t, lines(r.Stories[0]), want.story...)
		})
	}
}

func TestTheTimelineHasTheGateAndTheBeliefs(t *testing.T) {
	r := named(t, "restart-race").play(t)
	var gate, beliefs string
	for _, s := range r.States {
		if s.Lane == "kubelet/node-1/gate" {
			gate += fmt.Sprintf("%d:%s ", s.At/time.Second, s.Label)
		}
	}
	if want := "0:open 30: 32:shut 55:open "; gate != want {
		t.Errorf("the gate's lane is %q, want %q", gate, want)
	}
	for _, b := range r.Beliefs {
		if b.Holder == "kubelet/node-1" && b.Subject == "pod/web" && !b.Truth {
			beliefs += fmt.Sprintf("%d:%s ", b.At/time.Second, b.Value)
		}
	}
	if want := "0:wanted, image v1 55:wanted, image v1 "; beliefs != want {
		t.Errorf("the beliefs are %q, want %q", beliefs, want)
	}
}

func TestEachFaultHoldsEachSourceUp(t *testing.T) {
	for _, source := range []string{"file", "http", "api"} {
		for _, fault := range []string{"delay", "disconnect", "pause", "stale"} {
			t.Run(fault+" "+source, func(t *testing.T) {
				t.Parallel()
				more := ""
				if fault == "stale" {
					more = ", by: 1h}\n  - {at: 1s, restart: kubelet/node-1"
				}
				r := inline(fmt.Sprintf(`duration: 3m
nodes: [{name: node-1, sources: [file, http, api]}]
steps:
  - {at: 1s, %s: kubelet/node-1/%s, for: 50s%s}
  - {at: 5s, create: pod/web, node: node-1, source: %[2]s}
  - {at: 50s, expect: pod/web, running: 0}
  - {at: 170s, expect: pod/web, running: 1}
`, fault, source, more)).play(t)
				wantVerdict(t, r)
			})
		}
	}
}

func TestAPausedKubeletDoesNothing(t *testing.T) {
	r := inline(`pods: [{name: web, node: node-1}]
steps:
  - {at: 5s, pause: kubelet/node-1, for: 30s}
  - {at: 6s, crash: pod/web}
  - {at: 34s, expect: pod/web, running: 0}
  - {at: 45s, expect: pod/web, running: 1}
`).play(t)
	wantVerdict(t, r)
	if i := slices.IndexFunc(r.of(spec.APIUpdated), func(e event) bool { return e.At > 6*time.Second && e.At < 35*time.Second }); i >= 0 {
		t.Errorf("it wrote while it was paused:\n%s", r)
	}
}

func TestARunWaitsForAFailedWriteAndNoLonger(t *testing.T) {
	r := inline(`duration: 12s
pods: [{name: web, node: node-1}]
steps:
  - {at: 5s, fail: kubelet/node-1, verb: delete, resource: pods, count: 9}
  - {at: 6s, delete: pod/web}
`).play(t)
	wantVerdict(t, r)
	removals := r.of(spec.APIDeleted)
	if len(removals) != 2 || r.End > removals[1].At+15*time.Second {
		t.Errorf("it ended at %s:\n%s", r.End, r)
	}
}

// Until 1.35 a restart makes a probed pod unready for a moment (kubernetes#100277).
func TestARestartDisturbsOnlyProbedPodsOfOldReleases(t *testing.T) {
	for release, want := range map[string][]string{"1.34": {"pod/probed"}, "1.37": nil} {
		scenario := inline(`pods: [{name: plain, node: node-1}]
manifests:
  - {apiVersion: v1, kind: Pod, metadata: {name: probed}, spec: {nodeName: node-1, containers: [{name: c, image: v1, readinessProbe: {tcpSocket: {port: 80}}}]}}
steps: [{at: 0s, restart: kubelet/node-1}]
`)
		scenario.Release = release
		var unready []string
		for _, e := range scenario.play(t).of(spec.APIUpdated) {
			if strings.Contains(e.Message, "as not ready") {
				unready = append(unready, e.Object)
			}
		}
		if !slices.Equal(slices.Compact(unready), want) {
			t.Errorf("%s reported %v as unready, want %v", release, unready, want)
		}
	}
}

func TestOnlyTheSeedChangesADigest(t *testing.T) {
	for _, name := range []string{"readmission", "demanding"} {
		plain := named(t, name)
		recorded := plain.play(t).Digest
		plain.Unrecorded = true
		logged, other := plain, plain
		logged.Log, other.Seed = filepath.Join(t.TempDir(), "log"), 2
		if got := plain.play(t, "env", "HOME=/nowhere", "TZ=Asia/Tokyo", "HTTP_PROXY=proxy.invalid").Digest; got != recorded {
			t.Errorf("%s: unrecorded and in another environment, the digest differs", name)
		}
		if logged.play(t).Digest != recorded {
			t.Errorf("%s: with a log, the digest differs", name)
		}
		if other.play(t).Digest == recorded {
			t.Errorf("%s: two seeds give one digest", name)
		}
	}
}

func TestGeneratedScenariosRaiseNoAlarm(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			wantVerdict(t, run{Seed: seed}.play(t))
		})
	}
}

func TestEtcdIsRefused(t *testing.T) {
	for body, refused := range map[string]bool{
		"nodes: [{name: a, sources: [etcd]}]":                        true,
		"steps: [{at: 1s, create: node/a, sources: [file, etcd]}]":   true,
		"steps: [{at: 1s, pause: kubelet/node-1/loop, for: 1s}]":     false,
		"nodes: [{name: a, sources: [file, http, api], maxPods: 1}]": false,
	} {
		err := node.Refusal(inline(body).scenario())
		if (err != nil) != refused || (refused && !strings.Contains(err.Error(), "node/a has an etcd source")) {
			t.Errorf("%s: the refusal is %v", body, err)
		}
	}
}
