package format_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/simrun/scenarios/spec"
)

func errorOf(t *testing.T, text string) string {
	t.Helper()
	_, err := spec.Parse("f.yaml", []byte(text))
	if err == nil {
		t.Fatalf("accepted:\n%.500s", text)
	}
	return err.Error()
}

func TestAllProblemsAreListedInOrderWithTheirLines(t *testing.T) {
	wantSame(t, errorOf(t, preamble+`steps:
  - {at: 30, restrat: scheduler}
  - {at: 1s, crash: pod/wbe}
pods: {name: web, imgae: v2}`), `f.yaml:4:10: "30" needs a unit, as in 30s
    4 |   - {at: 30, restrat: scheduler}
      |          ^
f.yaml:4:14: unknown verb "restrat"; did you mean "restart"?
    4 |   - {at: 30, restrat: scheduler}
      |              ^
f.yaml:5:21: unknown object "pod/wbe"; did you mean "pod/web"?
    5 |   - {at: 1s, crash: pod/wbe}
      |                     ^
f.yaml:6:19: unknown field "imgae" in a pod; did you mean "image"?
    6 | pods: {name: web, imgae: v2}
      |                   ^`)
}

// Each mistake gives one message, and no others follow from it.
func TestMistakes(t *testing.T) {
	step := func(text string) string { return everyKind + "steps: {at: 1s, " + text + "}" }
	for body, want := range map[string]string{
		"era: before-2995":                          `did you mean "before-2994"?`,
		"era: 2015":                                 "before-ID or after-ID",
		"settings: {sourceReady: unchecked}":        `did you mean "sourcesReady"?`,
		"settings: {queue: realfifo}":               `did you mean "real-fifo"?`,
		"checks: [no-prematur-kill]":                `did you mean "no-premature-kill"?`,
		"runs: 0":                                   "the least is 1",
		"runs: 1\nRuns: 2":                          `duplicate key "Runs", first given on line 3`,
		"seed: -1":                                  "not a whole number",
		"images: {v2: {redy: never}}":               `did you mean "ready"?`,
		"variants: [{name: a}, {name: a}]":          `duplicate variant "a"`,
		"variants: {era: modern}":                   `a variant needs "name"`,
		"pod: web\nsteps: {at: 1s, crash: pod/web}": `did you mean "pods"?`,
		"pods: [a, a]":                              "duplicate name pod/a",
		"pods: {nme: a}":                            `did you mean "name"?`,
		"pods: a/b":                                 `without "/" or "*"`,
		"pods: {name: a, source: file}":             `a static pod needs "node"`,
		"pods: {name: a, cpu: 1e999999999}":         "not a quantity",
		"pods: {name: a, memory: -1Gi}":             "negative",
		"pods: {name: a, hostPort: 70000}":          "limit of 65535",
		"nodes: 3":                                  "{name: node, count: 3}",
		"nodes: [{name: a, count: 2}, a-2]":         "duplicate name node/a-2",
		"nodes: a1\npods: {name: p, node: a2}":      `unknown node "a2"; did you mean "a1"?`,
		"nodes: {name: a, sources: []}":             "at least one source",
		"nodes: {name: a, sources: api}\npods: {name: p, node: a, source: file}":                 "not among the sources",
		"nodes: a\npods: {name: p, node: b}\nsteps: {at: 1s, create: node/b}":                    "until a step creates it",
		"replicaSets: {name: a, selector: {app: b}, labels: {app: a}}":                           "does not match",
		"replicaSets: {name: a, selector: {}}":                                                   "cannot be empty",
		"deployments: {name: a, maxSurge: 0%, maxUnavailable: 0}":                                "cannot both be 0",
		"deployments: {name: a, maxUnavailable: 101%}":                                           "above 100%",
		"deployments: {name: a, strategy: Recreate, maxSurge: 1}":                                "not Recreate",
		"deployments: {name: a, maxSurge: 0}\nsteps: {at: 1s, set: deploy/a, maxUnavailable: 0}": "cannot both be 0",
		"manifests: missing.yaml\nsteps: {at: 1s, delete: deploy/a}":                             "3:12: cannot read manifests",
		"duration: 1m\nsteps: {at: 61s, restart: scheduler}":                                     "1m1s is past the duration of 1m",
		"steps: {restart: scheduler}":                                                            `needs "at" or "when"`,
		"---\nname: second":                                                                      "a file holds one scenario",

		step("for: 1s"): "a step needs a verb",
		step("restart: scheduler, crash: pod/static"):                         "one verb",
		step("restart: scheduler, after: 1s"):                                 `postpones a "when"`,
		step("restart: kubelet/n2"):                                           `did you mean "kubelet/n1"?`,
		step("restart: kubelet/n1/api"):                                       "is a feed, and this needs a process",
		step("restart: operator/foo"):                                         "model/operator",
		step("delay: kubelet/n1/api"):                                         `delay needs "for"`,
		step("delay: kubelet/*/http, for: 1s"):                                "unknown target",
		step("delay: service-controller/pods, for: 1s"):                       "unknown target",
		step("outage: scheduler, for: 1s"):                                    "this needs apiserver",
		step("fail: scheduler, resource: pdos"):                               `did you mean "pods"?`,
		step("corrupt: pod/shop/web, for: 1s"):                                "takes a static pod",
		step("crash: pod/r"):                                                  `"of: rs/r"`,
		step("crash: rs/r"):                                                   "crash takes a pod, not an rs",
		step("crash: pod/static, count: 2"):                                   `goes with "of"`,
		step("crash: pod, of: service/s"):                                     "not a service",
		step("delete: web"):                                                   "write KIND/NAME",
		step("delete: widget.example.com/w"):                                  "model/operator",
		step("set: rs/r, paused: true"):                                       `unknown field "paused" in set of an rs`,
		step("set: rs/r"):                                                     "needs a field to change",
		step("expect: service/s, running: 1"):                                 "expected balancers",
		step("expect: node/n1, running: 1"):                                   "in expect of a node",
		step("expect: deploy/d, scaleWrites: [[1, 2, 3]]"):                    "is a pair",
		step("when: pod.kiled, fail: scheduler"):                              `did you mean "pod.killed"?`,
		step("when: {event: pod.ready, actor: shceduler}, fail: scheduler"):   `did you mean "scheduler"?`,
		step("when: {event: api.updated, object: deploy/e}, fail: scheduler"): `did you mean "deployment/d"?`,
		step("when: {event: pod.ready, object: web}, fail: scheduler"):        "not an object such as pod/web",
	} {
		if got := errorOf(t, preamble+body); !strings.Contains(got, want) || strings.Count(got, "f.yaml:") != 1 {
			t.Errorf("%s\ngave\n%s\nwant one error with %q", body, got, want)
		}
	}
}

func TestSyntaxErrorsAreOnTheRightLine(t *testing.T) {
	rest := "\n# comment\n\nruns: 2\nseed: 3\n"
	for text, want := range map[string]string{
		"":                             "f.yaml:1:1: the file is empty",
		"```yaml\n" + preamble + "```": "f.yaml:1:1: found character that cannot start any token; remove the Markdown code fence",
		"apiVersion:\u00a0simrun/v1\nkind: Scenario": "f.yaml:1:12: mapping values are not allowed in this context; put a plain space",
		"- a":     "f.yaml:1:1: this is not a scenario",
		"name: a": `f.yaml:1:1: a scenario needs "apiVersion"`,
		preamble + "pods:\n  - name: a\n  - name: b\n   image: c" + rest:      "f.yaml:6:4: ",
		preamble + "pods:\n  - {name: a}\n  - {name: b\n  - {name: c}" + rest: "f.yaml:5:3: ",
		preamble + "pods:\n\t- a" + rest:                                      "f.yaml:4:1: found character that cannot start any token; indent with spaces",
		preamble + "name: \"open" + rest:                                      "f.yaml:3:1: ",
		preamble + "pods: *missing" + rest:                                    "f.yaml:3:1: unknown anchor",
		preamble + "steps: {at: 1s, restart: */x}" + rest:                     "f.yaml:3:26: ",
		preamble + "description: a: b" + rest:                                 "f.yaml:3:1: mapping values are not allowed",
		preamble + "name: caf\xe9":                                            "f.yaml:3:10: byte 0xE9 is not UTF-8",
		"{\n \"kind\": \"Scenario\",\n \"runs\": \"1\"\n \"seed\": 2\n}\n":    "f.yaml:3:2: ",
	} {
		if got := errorOf(t, text); !strings.HasPrefix(got, want) {
			t.Errorf("%s\ngave\n%s\nwant %q", text, got, want)
		}
	}
}

func TestErrorsAreSafeAndShortOnATerminal(t *testing.T) {
	for _, body := range []string{
		"name: \x1b[2J", `"\e[2J\u202e": 1`, "era: \u202eevil",
		"pods: [" + strings.Repeat("{name: a}, ", 1) + "{image: " + strings.Repeat("é", 5000) + ", cpu: " + strings.Repeat("x", 5000) + "}]",
	} {
		for line := range strings.Lines(errorOf(t, preamble+body)) {
			if strings.ContainsAny(line, "\x1b\u202e") || len([]rune(line)) > 200 {
				t.Errorf("line %q", line)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	bomb := "x-0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("x-%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for _, c := range []struct{ body, want string }{
		{strings.Repeat(" ", 64<<20), "limit of 64 MiB"},
		{"x-a: " + strings.Repeat("[", 101) + strings.Repeat("]", 101), "limit of 100"},
		{"x-a: " + strings.Repeat("[", 20000), "limit of 100"},
		{"x-a: [" + strings.Repeat("a,", 6_000_001) + "]", "limit of 6000000"},
		{"x-a: &a [*a]", "limit of 100"},
		{bomb, "limit of 1000000 YAML nodes"},
		{"nodes: {name: a, count: 10001}", "limit of 10000"},
		{"nodes: [{name: a, count: 10000}, b]", "10001 cluster nodes are above the limit of 10000"},
		{"pods: p\nreplicaSets: a\nsteps: {at: 1s, set: rs/a, replicas: 300000}", "300001 pods are above the limit of 300000"},
		{"steps: [" + strings.Repeat("x,", 100001) + "]", "100001 steps are above the limit of 100000"},
		{"duration: 30d 1ns", "limit of 30 days"},
	} {
		if got := errorOf(t, preamble+c.body); !strings.Contains(got, c.want) {
			t.Errorf("%.80s\ngave %s\nwant %q", c.body, got, c.want)
		}
	}
	if s := parseBody(t, "duration: 30d\nreplicaSets: {name: a, replicas: 300000}"); len(s.Nodes) != 10000 {
		t.Errorf("at the limits there are %d nodes", len(s.Nodes))
	}
}
