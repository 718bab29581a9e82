package format_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"k8s.io/utils/ptr"

	"example.com/simrun/scenarios/spec"
)

// A short list has Kubernetes' defaults, and gives what the same manifest does.
func TestShortListsEqualManifests(t *testing.T) {
	const selector, template = "selector: {matchLabels: {app: a}}", "template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: v1%s}]%s}}"
	plain, once := fmt.Sprintf(template, "", ""), fmt.Sprintf(template, "", ", restartPolicy: Never")
	const apart = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: a}}}]}}"
	for _, c := range []struct{ short, version, kind, spec string }{
		{"statefulSets: a", "apps/v1", "StatefulSet", selector + ", " + plain},
		{"statefulSets: {name: a, partition: 2, podManagementPolicy: parallel, ordinals: {start: 5}}", "apps/v1", "StatefulSet",
			selector + ", updateStrategy: {rollingUpdate: {partition: 2}}, podManagementPolicy: Parallel, ordinals: {start: 5}, " + plain},
		{"statefulSets: {name: a, updateStrategy: OnDelete}", "apps/v1beta1", "StatefulSet", plain},
		{"statefulSets: {name: a, bareStrategy: true}", "apps/v1", "StatefulSet", selector + ", updateStrategy: {type: RollingUpdate}, " + plain},
		{"daemonSets: a", "apps/v1", "DaemonSet", selector + ", " + plain},
		{"daemonSets: {name: a, maxSurge: 1}", "apps/v1", "DaemonSet", selector + ", updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}, " + plain},
		{"daemonSets: {name: a, updateStrategy: OnDelete}", "extensions/v1beta1", "DaemonSet", plain},
		{"jobs: a", "batch/v1", "Job", once},
		{"jobs: {name: a, parallelism: 3}", "batch/v1", "Job", "parallelism: 3, " + once},
		{"jobs: {name: a, podFailurePolicy: {rules: [{action: ignore, onPodConditions: [{type: DisruptionTarget}]}]}}", "batch/v1", "Job",
			"podReplacementPolicy: Failed, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}]}, " + once},
		{"budgets: {name: a, minAvailable: 50%}", "policy/v1", "PodDisruptionBudget", selector + ", minAvailable: 50%"},
		{"budgets: {name: a, selector: {}, maxUnavailable: 0}", "policy/v1", "PodDisruptionBudget", "selector: {}, maxUnavailable: 0"},
		{"services: {name: a, selector: app=a, publishNotReadyAddresses: true}", "v1", "Service", "type: LoadBalancer, selector: {app: a}, publishNotReadyAddresses: true"},
		{"deployments: {name: a, progressDeadlineSeconds: 600, livenessProbe: {}, preStop: 5s, tolerations: ['k=v:NoExecute', any], " + apart + "}",
			"apps/v1", "Deployment", selector + ", " + fmt.Sprintf(template, ", livenessProbe: {tcpSocket: {port: 1}}, lifecycle: {preStop: {sleep: {seconds: 5}}}",
				", tolerations: [{key: k, operator: Equal, value: v, effect: NoExecute}, {key: any, operator: Exists}], "+apart)},
	} {
		t.Run(c.short, func(t *testing.T) {
			whole := parseBody(t, fmt.Sprintf("nodes: n\nmanifests: {apiVersion: %s, kind: %s, metadata: {name: a}, spec: {%s}}", c.version, c.kind, c.spec))
			text := configField.ReplaceAllString(checkRoundTrip(t, whole), "")
			wantSame(t, parseBody(t, strings.TrimPrefix(text, preamble)).Objects, parseBody(t, c.short).Objects)
		})
	}
}

var configField = regexp.MustCompile(`, config: "?\w+"?`)

func TestAJobsCompletionsFollowFromItsParallelism(t *testing.T) {
	for fields, want := range map[string]string{"": "1 1", "completions: 4": "4 1", "parallelism: 1": "-1 1", "completions: 4, parallelism: 2": "4 2"} {
		j := parseBody(t, "jobs: {name: a, "+fields+"}").Objects[0].(spec.Job)
		wantSame(t, fmt.Sprint(ptr.Deref(j.Completions, -1), j.Parallelism), want)
	}
}

func TestAPartOfAManifestTakesNumbersAsTextAndTextAsNumbers(t *testing.T) {
	spread := func(skew, tier string) []spec.Object {
		return parseBody(t, "pods: {name: a, topologySpreadConstraints: {maxSkew: "+skew+", topologyKey: z, labelSelector: {matchLabels: {tier: "+tier+"}}}}").Objects
	}
	wantSame(t, spread(`"1"`, "1.10"), spread("1", `"1.10"`))
}

func TestEachSpellingOfAWorkloadNamesIt(t *testing.T) {
	for want, spellings := range map[string]string{
		"sts/a": "sts statefulset StatefulSets statefulset.apps", "ds/a": "ds daemonset daemonsets.apps daemonset.apps",
		"job/a": "job jobs job.batch", "pdb/a": "pdb PodDisruptionBudget poddisruptionbudget.policy",
	} {
		for kind := range strings.FieldsSeq(spellings) {
			s := parseBody(t, "statefulSets: a\ndaemonSets: a\njobs: a\nbudgets: a\nsteps: {when: {event: api.updated, object: "+kind+"/a}, delete: "+kind+"/a}")
			wantSame(t, s.Steps[0].Action.(spec.Delete).Target.Ref.String(), want)
			wantSame(t, string(s.Steps[0].When.Object), want)
		}
	}
}

func TestMadeUpNodesMeetTheManifestsRules(t *testing.T) {
	s := parseBody(t, `manifests: {apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {replicas: 2, selector: {matchLabels: {app: a}},
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: i}],
    topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}],
    affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]},
      nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [
        {key: pool, operator: In, values: [x, y]}, {key: kubernetes.io/arch, operator: In, values: [arm64, amd64]}]}]}}}}}}}`)
	var got []string
	for _, node := range s.Nodes {
		got = append(got, node.Labels.String())
	}
	wantSame(t, got, []string{"pool=x,zone=domain-1", "pool=x,zone=domain-2", "pool=x,zone=domain-3"})
}

func TestMistakesInDetailsAndWorkloads(t *testing.T) {
	set := func(fields string) string {
		return "statefulSets: a\ndaemonSets: a\njobs: a\nbudgets: a\nsteps: {at: 1s, set: " + fields + "}"
	}
	for body, want := range map[string]string{
		"nodes: {name: n, taints: k=v}":                                                                     "effect is NoSchedule",
		"nodes: {name: n, taints: 'a b:NoExecute'}":                                                         "valid as a label",
		"nodes: {name: n, taints: ['k=a:NoExecute', 'k=b:NoExecute']}":                                      "two taints",
		"pods: {name: a, tolerations: {key: k, tolerationSeconds: 1}}":                                      "needs the effect NoExecute",
		"pods: {name: a, tolerations: ':NoExecute'}":                                                        "needs a key",
		"pods: {name: a, preStop: 1500ms}":                                                                  "whole seconds",
		"pods: {name: a, livenessProbe: {periodSeconds: 0}}":                                                "the least is 1",
		"pods: {name: a, initContainers: {name: i, image: i, livenessProbe: {}}}":                           "sidecar: true",
		"pods: {name: a, extraContainers: {name: main, image: i}}":                                          `two containers are named "main"`,
		"pods: {name: a, affinity: {nodeAfinity: {}}}":                                                      `unknown field "nodeAfinity"; did you mean "nodeAffinity"?`,
		"pods: {name: a, affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{}]}}}": "only required rules",
		"pods: {name: a, topologySpreadConstraints: {maxSkew: 1}}":                                          "topologyKey",
		"pods: {name: a, refersToAPI: true}":                                                                "static pod",
		"deployments: {name: a, restartPolicy: Never}":                                                      `unknown field "restartPolicy"`,
		"nodes: n\ndeployments: {name: a, nodeName: other}":                                                 `unknown node "other"`,
		"statefulSets: {name: a, maxUnavailable: 0}":                                                        "cannot be 0",
		"statefulSets: {name: a, updateStrategy: OnDelete, partition: 1}":                                   "not OnDelete",
		"daemonSets: {name: a, replicas: 2}":                                                                `unknown field "replicas"`,
		"daemonSets: {name: a, maxSurge: 1, maxUnavailable: 1}":                                             "exactly one",
		"pods: [db-1, db-2]\nstatefulSets: {name: db, replicas: 2}":                                         "pod/db-1 has the name of one of the pods of sts/db",
		"jobs: {name: a, restartPolicy: Always}":                                                            "OnFailure or Never",
		"jobs: {name: a, parallelism: 2, completionMode: Indexed}":                                          "needs completions",
		"budgets: {name: a, minAvailable: 1, maxUnavailable: 1}":                                            "not both",
		"budgets: {name: a, minAvailable: 101%}":                                                            "above 100%",
		"images: {v1: {exitCode: 256}}":                                                                     "limit of 255",
		set("sts/a, podManagementPolicy: Parallel"):                                                         `unknown field "podManagementPolicy"`,
		set("ds/a, maxSurge: 1"):                                                                            "exactly one",
		set("job/a, image: v2"):                                                                             `unknown field "image"`,
		set("job/a, completions: 2"):                                                                        "only in an indexed Job",
		set("job/a, nodeSelector: {a: b}"):                                                                  "only while it is suspended",
		set("pdb/a, minAvailable: 1, maxUnavailable: 1"):                                                    "not both",
		"nodes: {name: n, count: 10000}\nreplicaSets: {name: a, replicas: 295000}\ndaemonSets: a":           "305000 pods are above the limit",
	} {
		got := errorOf(t, preamble+body)
		if !strings.Contains(got, want) || strings.Count(got, "f.yaml:") != 1 {
			t.Errorf("%s\ngot %s\nwant only %s", body, got, want)
		}
	}
}
