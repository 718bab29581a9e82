package format_test

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"pgregory.net/rapid"

	"example.com/simrun/scenarios/spec"
)

// These generators build resolved scenarios directly, with no help from the reader.

var (
	awkward = []string{"null", "~", "1.10", "no", "<<", "a: b", "a #b", "- x", "{a}", "[", "&a", "é", `"`, "'", "a,b", "?", "a:", "\\", "default", "web"}
	oddText = rapid.OneOf(rapid.String(), rapid.SampledFrom(awkward), rapid.StringMatching(`([a-z#:]{1,9} ){20}z`), rapid.Just(strings.Repeat("k", 1100)))
	oddWord = rapid.SampledFrom(awkward)

	someDuration = rapid.Map(rapid.Int64Range(0, int64(time.Hour)), func(n int64) time.Duration { return time.Duration(n) })
	someCount    = rapid.IntRange(0, 9)
	someAmount   = rapid.Int64Range(0, 1e12)
	someLabels   = rapid.Map(rapid.MapOfN(oddText, oddText, 0, 2), func(m map[string]string) labels.Set { return m })
	somePorts    = rapid.SliceOfNDistinct(rapid.Int32Range(1, 65535), 0, 2, rapid.ID)
	someImage    = oddText.Filter(func(s string) bool { return strings.TrimSpace(s) != "" })
	someChecks   = rapid.SliceOfDistinct(rapid.SampledFrom(append(spec.Invariants(), "user/a b")), rapid.ID)
	someSurge    = rapid.SampledFrom([]intstr.IntOrString{intstr.FromInt32(3), intstr.FromString("25%"), intstr.FromString("100%")})
)

func pickOne[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

func drawMany[T any](t *rapid.T, most int, draw func(i int) T) (items []T) {
	for i := range rapid.IntRange(0, most).Draw(t, "length") {
		items = append(items, draw(i))
	}
	return items
}

func drawOverrides(t *rapid.T, keep func(key string) bool) (list []spec.Override) {
	for _, s := range spec.AllSettings() {
		values := s.Values
		if values == nil {
			values = []string{"never", "1ms..2m", "90s"}
		}
		if keep(s.Key) && rapid.IntRange(0, 9).Draw(t, "set") == 9 {
			list = append(list, overrideOf(s.Key, pickOne(t, values...)))
		}
	}
	return list
}

func drawVariant(t *rapid.T, name string, inherited []spec.Override) spec.Variant {
	return spec.Variant{
		Name: name, Era: pickOne(t, slices.Concat(spec.Eras(), spec.Releases())...), Overrides: slices.Concat(inherited, drawOverrides(t, func(string) bool { return true })),
		Checks: pickOne(t, spec.Invariants(), someChecks.Draw(t, "checks")), Violates: someChecks.Draw(t, "violates"),
	}
}

func drawTemplate(t *rapid.T) spec.Template {
	return spec.Template{
		Labels: someLabels.Draw(t, "labels"), Image: someImage.Draw(t, "image"), HostPorts: somePorts.Draw(t, "ports"),
		Requests:     spec.Resources{MilliCPU: someAmount.Draw(t, "cpu"), Memory: someAmount.Draw(t, "memory")},
		NodeSelector: someLabels.Draw(t, "nodeSelector"), Config: oddText.Draw(t, "config"),
		Grace: someDuration.Draw(t, "grace"), ReadyDelay: someDuration.Draw(t, "readyDelay"),
	}.WithDetails(drawDetails(t))
}

func drawWorkload(t *rapid.T, namespace, name string) spec.Workload {
	w := spec.Workload{
		Namespace: namespace, Name: name, Replicas: someCount.Draw(t, "replicas"), Template: drawTemplate(t),
		MinReadySeconds: someCount.Draw(t, "minReady"), Placement: drawMany(t, 2, func(int) string { return "n-1" }),
	}
	d := w.Template.Detail()
	d.NodeName = pickOne(t, "", "n-1")
	w.Template = w.Template.WithDetails(d)
	app := pickOne(t, name, "other")
	w.Template.Labels["app"] = app
	expression, _ := labels.Parse("app notin (x,y),!gone")
	w.Selector = pickOne(t, labels.SelectorFromValidatedSet(w.Template.Labels), labels.SelectorFromValidatedSet(labels.Set{"app": app}), expression)
	return w
}

func drawNode(t *rapid.T, name string) spec.Node {
	node := spec.Node{Name: name, MaxPods: 110, Sources: pickOne(t, []spec.Source{"api", "file"}, []spec.Source{"file", "etcd", "api"})}
	if rapid.IntRange(0, 3).Draw(t, "odd") == 3 {
		node.MaxPods, node.Labels, node.Unschedulable = someCount.Draw(t, "maxPods"), someLabels.Draw(t, "labels"), true
		node.Capacity.Memory = someAmount.Draw(t, "memory")
	}
	node.Taints = drawTaints(t)
	return node
}

func drawObject(t *rapid.T, suffix string) spec.Object {
	namespace, name := oddWord.Draw(t, "namespace"), oddWord.Draw(t, "name")+suffix
	switch kind := pickOne[spec.Kind](t, "pod", "rs", "rc", "deployment", "service", "sts", "ds", "job", "pdb"); kind {
	case "pod":
		return spec.Pod{Namespace: namespace, Name: name, Node: pickOne(t, "", "n-1"), Source: "api", Template: drawFinishing(t, "", "Never")}
	case "sts":
		return drawStatefulSet(t, drawWorkload(t, namespace, name))
	case "ds":
		return drawDaemonSet(t, drawWorkload(t, namespace, name))
	case "job":
		return drawJob(t, namespace, name)
	case "pdb":
		return drawBudget(t, drawWorkload(t, namespace, name))
	case "service":
		return spec.Service{Namespace: namespace, Name: name, Port: pickOne[int32](t, 80, 443), Type: pickOne(t, spec.LoadBalancer, spec.ClusterIP),
			Selector: someLabels.Draw(t, "selector"), PublishNotReadyAddresses: flip(t)}
	case "deployment":
		d := spec.Deployment{
			Workload: drawWorkload(t, namespace, name), Strategy: spec.RollingUpdate, Paused: rapid.Bool().Draw(t, "paused"),
			MaxSurge: someSurge.Draw(t, "surge"), MaxUnavailable: someSurge.Draw(t, "unavailable"),
			ProgressDeadlineSeconds: someCount.Draw(t, "deadline"),
			RevisionHistoryLimit:    someCount.Draw(t, "limit"), History: drawMany(t, 2, func(int) spec.Template { return drawTemplate(t) }),
		}
		if rapid.Bool().Draw(t, "recreate") {
			d.Strategy, d.MaxSurge, d.MaxUnavailable = spec.Recreate, intstr.FromString("25%"), intstr.FromString("25%")
		}
		return d
	default:
		return spec.ReplicaSet{Workload: drawWorkload(t, namespace, name), Kind: kind}
	}
}

// fixtures are what drawn steps act on.
func fixtures() []spec.Object {
	s, err := spec.Parse("f", []byte(preamble+"pods: {name: P, node: n-1, source: file}\ndeployments: D\nservices: S\n"+
		"statefulSets: K\ndaemonSets: K\njobs: {name: K, completionMode: Indexed}\nbudgets: K"))
	if err != nil {
		panic(err)
	}
	return s.Objects
}

func drawSet(t *rapid.T, pods spec.Selection) spec.Set {
	template := []spec.Change{
		spec.SetImage(someImage.Draw(t, "image")), spec.SetCPU(someAmount.Draw(t, "cpu")), spec.SetMemory(someAmount.Draw(t, "memory")),
		spec.SetHostPorts(somePorts.Draw(t, "ports")), spec.SetNodeSelector(someLabels.Draw(t, "selector")),
		spec.SetGrace(someDuration.Draw(t, "grace")), spec.SetConfig(oddText.Draw(t, "config")),
	}
	relabel := spec.SetLabels(someLabels.Draw(t, "labels"))
	set := pickOne(t,
		spec.Set{Target: pods, Changes: append(slices.Clone(template), relabel)},
		spec.Set{Target: spec.Selection{Ref: refTo("deployment", "D")}, Changes: append(slices.Clone(template),
			spec.SetReplicas(0), spec.SetMinReadySeconds(2), spec.SetPaused(false), spec.SetStrategy(spec.RollingUpdate),
			spec.SetMaxSurge(someSurge.Draw(t, "surge")), spec.SetMaxUnavailable(someSurge.Draw(t, "unavailable")), spec.SetRevisionHistoryLimit(10),
			spec.SetProgressDeadlineSeconds(60))},
		spec.Set{Target: spec.Selection{Ref: refTo("service", "S")}, Changes: []spec.Change{spec.SetPort(80), spec.SetType(spec.NodePort),
			spec.SetSelector(someLabels.Draw(t, "selector")), spec.SetPublishNotReadyAddresses(true)}},
		spec.Set{Target: spec.Selection{Ref: spec.Ref{Kind: "node", Name: "n-1"}},
			Changes: []spec.Change{spec.SetMaxPods(0), spec.SetUnschedulable(true), spec.SetCPU(0), spec.SetTaints(drawTaints(t)), relabel}})
	set.Changes = rapid.Permutation(set.Changes).Draw(t, "order")[:rapid.IntRange(1, len(set.Changes)).Draw(t, "changes")]
	return set
}

func drawAction(t *rapid.T) spec.Action {
	pod, deployment, lasts, count := refTo("pod", "P"), refTo("deployment", "D"), someDuration.Draw(t, "for"), someCount.Draw(t, "count")
	pods := pickOne(t, spec.Selection{Ref: pod}, spec.Selection{Ref: spec.Ref{Kind: spec.KindNode, Name: "n-1"}, Count: count + 1},
		spec.Selection{Ref: deployment, Count: 1, Node: "n-1"}, spec.Selection{Ref: deployment, Count: count + 1, Newest: rapid.Bool().Draw(t, "newest")})
	feed := pickOne[spec.Pattern](t, "kubelet/*/api", "*/pods", "kubelet/n-1/file")
	switch pickOne(t, "set", "create", "apply", "other") {
	case "set":
		return pickOne(t, drawSet(t, pods), drawKindSet(t))
	case "create":
		return spec.Create{Object: pickOne[spec.Object](t, drawObject(t, ""), drawNode(t, "later"))}
	case "apply":
		return spec.Apply{Objects: append(drawMany(t, 3, func(i int) spec.Object { return drawObject(t, strconv.Itoa(i)) }), drawNode(t, "n-1"))}
	}
	return pickOne[spec.Action](t,
		spec.Delete{Target: pods, Force: count > 4, Cascade: pickOne(t, spec.Background, spec.Foreground, spec.Orphan)},
		spec.Rollback{Deployment: deployment, Revision: count},
		spec.Expect{Object: deployment, Wants: []spec.Want{
			spec.WantImage{Image: someImage.Draw(t, "image"), Count: count}, spec.WantCount{Field: spec.FieldPeakPods},
			spec.WantRevision{Revision: 2}, spec.WantRevision{Revision: 1, Replicas: 4},
			spec.WantScaleWrites(drawMany(t, 2, func(i int) [2]int { return [2]int{i + 1, count} }))}},
		spec.Disruption{Kind: spec.VerbRestart, Target: pickOne[spec.Pattern](t, "*", "kubelet/n-*"), For: pickOne(t, time.Second, lasts)},
		spec.Disruption{Kind: pickOne(t, spec.VerbDelay, spec.VerbDisconnect, spec.VerbPause), Target: feed, For: pickOne(t, time.Second, lasts)},
		spec.Disruption{Kind: spec.VerbOutage, Target: spec.APIServer, For: lasts},
		spec.Fail{Process: spec.Scheduler, Request: pickOne(t, "", spec.RequestPatch), Resource: pickOne(t, "", spec.LoadBalancers), Count: count + 1, Applied: count > 4},
		spec.Crash{Pods: pods},
		spec.Evict{Pods: pods},
		spec.Unhealthy{Pods: pods, Probe: pickOne(t, spec.ReadinessProbe, spec.StartupProbe), For: lasts},
		spec.Drain{Nodes: pickOne[spec.Pattern](t, "node/*", "node/n-1"), Timeout: lasts},
		spec.Disruption{Kind: pickOne(t, spec.VerbPartition, spec.VerbReboot), Target: "node/n-*", For: lasts},
		spec.Always{Object: deployment, For: lasts, Wants: []spec.Want{
			spec.WantCountRange{Field: spec.FieldReady, Range: spec.Range{Min: count, Max: pickOne(t, count+1, spec.Unbounded)}},
			spec.WantImageRange{Image: someImage.Draw(t, "image"), Range: spec.Range{Max: 2}}}},
		spec.Drop{Feed: feed, Event: pickOne(t, spec.Added, spec.Deleted), Count: count + 1},
		spec.Stale{Feed: feed, By: someDuration.Draw(t, "by"), For: lasts},
		spec.Corrupt{Pod: pod, For: lasts})
}

func drawStep(t *rapid.T) spec.Step {
	step := spec.Step{At: someDuration.Draw(t, "at"), Action: drawAction(t)}
	if rapid.Bool().Draw(t, "triggered") {
		step.When = &spec.Trigger{
			Event: pickOne(t, spec.Events()...), Actor: pickOne[spec.Pattern](t, "", "*", "scenario"),
			Object: pickOne[spec.Pattern](t, "", "pod/*", "kubelet/*/file", "deployment/D"), Nth: someCount.Draw(t, "nth") + 1, After: someDuration.Draw(t, "after"),
		}
	}
	return step
}

func drawScenario(t *rapid.T) *spec.Scenario {
	s := &spec.Scenario{
		Name: oddText.Draw(t, "name"), Description: oddText.Draw(t, "description"), Duration: time.Hour,
		Seed: rapid.Uint64().Draw(t, "seed"), Runs: someCount.Draw(t, "runs") + 1, Choices: rapid.SliceOf(someCount).Draw(t, "choices"),
		Base:    drawVariant(t, "default", nil),
		Nodes:   append([]spec.Node{drawNode(t, "n-1")}, drawMany(t, 4, func(i int) spec.Node { return drawNode(t, "n-"+strconv.Itoa(i+2)) })...),
		Objects: append(fixtures(), drawMany(t, 3, func(i int) spec.Object { return drawObject(t, strconv.Itoa(i)) })...),
		Steps:   drawMany(t, 8, func(int) spec.Step { return drawStep(t) }),
		Images: drawMany(t, 2, func(i int) spec.Image {
			return spec.Image{Name: oddText.Draw(t, "image") + strconv.Itoa(i), ExitCode: someCount.Draw(t, "code"),
				Exits:     maybe(t, func() spec.Timing { return spec.Timing{Min: time.Second, Max: pickOne(t, time.Second, time.Minute)} }),
				Overrides: drawOverrides(t, func(key string) bool { return slices.Contains([]string{"podStart", "podReady", "podStop"}, key) })}
		}),
	}
	s.Variants = drawMany(t, 2, func(i int) spec.Variant {
		return drawVariant(t, oddText.Draw(t, "variant")+strconv.Itoa(i), s.Base.Overrides)
	})
	if s.Variants == nil {
		s.Variants = []spec.Variant{s.Base}
	}
	return s
}
