package format_test

import (
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"pgregory.net/rapid"

	"example.com/simrun/scenarios/spec"
)

var (
	someSeconds    = rapid.Map(someCount, func(n int) time.Duration { return time.Duration(n) * time.Second })
	someLabelValue = rapid.SampledFrom([]string{"", "a", "1", "true", "1.10", "null"})
	someEffect     = rapid.SampledFrom([]corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute})
)

func flip(t *rapid.T) bool { return rapid.Bool().Draw(t, "flip") }

func maybe[T any](t *rapid.T, draw func() T) *T {
	if flip(t) {
		return new(draw())
	}
	return nil
}

func drawTaints(t *rapid.T) []corev1.Taint {
	return drawMany(t, 2, func(i int) corev1.Taint {
		return corev1.Taint{Key: pickOne(t, "", "example.com/") + strconv.Itoa(i), Value: someLabelValue.Draw(t, "value"), Effect: someEffect.Draw(t, "effect")}
	})
}

func drawTolerations(t *rapid.T) []corev1.Toleration {
	return drawMany(t, 2, func(int) corev1.Toleration {
		effect := pickOne(t, "", someEffect.Draw(t, "effect"))
		return pickOne(t,
			corev1.Toleration{Key: pickOne(t, "", "k", "1"), Operator: corev1.TolerationOpExists, Effect: effect},
			corev1.Toleration{Key: "k", Value: pickOne(t, someLabelValue, oddWord).Draw(t, "value"), Effect: effect},
			corev1.Toleration{Key: "k", Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(pickOne[int64](t, -1, 0, 300))})
	})
}

func drawContainer(t *rapid.T, name string, role spec.ContainerRole) spec.Container {
	c := spec.Container{Name: name, Role: role, Image: someImage.Draw(t, "image"), Requests: spec.Resources{MilliCPU: someAmount.Draw(t, "cpu")}}
	if role == spec.InitContainer {
		return c
	}
	probe := func() spec.Probe {
		return spec.Probe{
			InitialDelay: someSeconds.Draw(t, "delay"), Period: someSeconds.Draw(t, "period") + time.Second, Timeout: pickOne(t, time.Second, time.Minute),
			SuccessThreshold: pickOne(t, 1, 2), FailureThreshold: pickOne(t, 3, 1), Grace: someSeconds.Draw(t, "grace"), Exec: flip(t),
		}
	}
	c.Startup, c.Readiness, c.Liveness = maybe(t, probe), maybe(t, probe), maybe(t, probe)
	c.PreStop = maybe(t, func() spec.Hook { return spec.Hook{Sleep: someSeconds.Draw(t, "sleep")} })
	return c
}

func drawAffinity(t *rapid.T) corev1.Affinity {
	requirement := corev1.NodeSelectorRequirement{Key: "k", Operator: corev1.NodeSelectorOpIn, Values: []string{someLabelValue.Draw(t, "value")}}
	terms := []corev1.PodAffinityTerm{{TopologyKey: "zone", LabelSelector: &metav1.LabelSelector{}, NamespaceSelector: pickOne(t, nil, &metav1.LabelSelector{})}}
	return pickOne(t,
		corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{
			NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{requirement}}}}}},
		corev1.Affinity{PodAffinity: &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: terms}},
		corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: terms}})
}

// drawDetails gives those that a template of any kind may have.
func drawDetails(t *rapid.T) spec.Details {
	if flip(t) {
		return spec.Details{}
	}
	main := drawContainer(t, oddWord.Draw(t, "name"), spec.AppContainer)
	main.Image, main.Requests = "", spec.Resources{}
	inits := drawMany(t, 2, func(i int) spec.Container {
		return drawContainer(t, "init"+strconv.Itoa(i), pickOne(t, spec.InitContainer, spec.SidecarContainer))
	})
	extras := drawMany(t, 1, func(int) spec.Container { return drawContainer(t, "extra", spec.AppContainer) })
	return spec.Details{
		Containers: slices.Concat(inits, []spec.Container{main}, extras), HostNetwork: flip(t),
		PriorityClass: pickOne(t, "", "system-node-critical"), QOSClass: pickOne(t, "", corev1.PodQOSGuaranteed),
		ReadinessGates: drawMany(t, 1, func(int) string { return oddWord.Draw(t, "gate") }),
		Tolerations:    drawTolerations(t), Affinity: maybe(t, func() corev1.Affinity { return drawAffinity(t) }),
		Spread: drawMany(t, 1, func(int) corev1.TopologySpreadConstraint {
			return corev1.TopologySpreadConstraint{MaxSkew: 2, TopologyKey: "zone", WhenUnsatisfiable: corev1.DoNotSchedule,
				LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"k": someLabelValue.Draw(t, "value")}}}
		}),
	}
}

func drawFinishing(t *rapid.T, policies ...corev1.RestartPolicy) spec.Template {
	template := drawTemplate(t)
	d := template.Detail()
	d.RestartPolicy, d.ActiveDeadline = pickOne(t, policies...), someSeconds.Draw(t, "deadline")
	return template.WithDetails(d)
}

func drawStatefulSet(t *rapid.T, w spec.Workload) spec.StatefulSet {
	s := spec.StatefulSet{
		Workload: w, PodManagementPolicy: pickOne(t, appsv1.OrderedReadyPodManagement, appsv1.ParallelPodManagement), Strategy: spec.OnDelete,
		MaxUnavailable: intstr.FromInt32(1), RevisionHistoryLimit: someCount.Draw(t, "limit"), FirstOrdinal: someCount.Draw(t, "first"),
	}
	if flip(t) {
		s.Strategy, s.Partition, s.MaxUnavailable = spec.RollingUpdate, someCount.Draw(t, "partition"), someSurge.Draw(t, "unavailable")
	}
	return s
}

func drawDaemonSet(t *rapid.T, w spec.Workload) spec.DaemonSet {
	w.Replicas, w.Placement = 0, nil
	return pickOne(t,
		spec.DaemonSet{Workload: w, Strategy: spec.OnDelete, MaxUnavailable: intstr.FromInt32(1)},
		spec.DaemonSet{Workload: w, Strategy: spec.RollingUpdate, MaxUnavailable: someSurge.Draw(t, "unavailable"), RevisionHistoryLimit: 10},
		spec.DaemonSet{Workload: w, Strategy: spec.RollingUpdate, MaxSurge: someSurge.Draw(t, "surge")})
}

func drawJob(t *rapid.T, namespace, name string) spec.Job {
	j := spec.Job{
		Workload: spec.Workload{
			Namespace: namespace, Name: name, Selector: labels.SelectorFromValidatedSet(labels.Set{batchv1.JobNameLabel: name}),
			Template: drawFinishing(t, corev1.RestartPolicyNever, corev1.RestartPolicyOnFailure),
		},
		Parallelism: pickOne(t, 0, 1, 2), Completions: maybe(t, func() int { return pickOne(t, 0, 1, 2) }), BackoffLimit: someCount.Draw(t, "limit"),
		ActiveDeadlineSeconds: someCount.Draw(t, "deadline"), CompletionMode: batchv1.NonIndexedCompletion, Suspend: flip(t),
		PodReplacementPolicy: pickOne(t, batchv1.TerminatingOrFailed, batchv1.Failed),
	}
	if j.Completions != nil && flip(t) {
		j.CompletionMode = batchv1.IndexedCompletion
	}
	if j.PodReplacementPolicy == batchv1.Failed && j.Template.Detail().RestartPolicy == corev1.RestartPolicyNever && flip(t) {
		j.PodFailurePolicy = &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{
			{Action: "FailJob", OnExitCodes: &batchv1.PodFailurePolicyOnExitCodesRequirement{Operator: "In", Values: []int32{42}}},
			{Action: "Ignore", OnPodConditions: []batchv1.PodFailurePolicyOnPodConditionsPattern{{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue}}},
		}}
	}
	return j
}

func drawBudget(t *rapid.T, w spec.Workload) spec.PodDisruptionBudget {
	b := spec.PodDisruptionBudget{
		Namespace: w.Namespace, Name: w.Name, Selector: pickOne(t, w.Selector, labels.Everything()),
		UnhealthyPodEvictionPolicy: pickOne(t, policyv1.IfHealthyBudget, policyv1.AlwaysAllow),
	}
	*pickOne(t, &b.MinAvailable, &b.MaxUnavailable) = maybe(t, func() intstr.IntOrString { return pickOne(t, intstr.FromInt32(0), someSurge.Draw(t, "bound")) })
	return b
}

// drawKindSet changes one of the fixtures in a way that no earlier step can make invalid.
func drawKindSet(t *rapid.T) spec.Set {
	share, count := someSurge.Draw(t, "share"), someCount.Draw(t, "count")
	set := func(kind spec.Kind, changes ...spec.Change) spec.Set {
		return spec.Set{Target: spec.Selection{Ref: refTo(kind, "K")}, Changes: changes}
	}
	return pickOne(t,
		set(spec.KindStatefulSet, spec.SetStrategy(spec.RollingUpdate), spec.SetPartition(count), spec.SetMaxUnavailable(share), spec.SetFirstOrdinal(count)),
		set(spec.KindStatefulSet, spec.SetStrategy(spec.OnDelete), spec.SetTolerations(drawTolerations(t))),
		set(spec.KindDaemonSet, spec.SetMaxSurge(share), spec.SetMaxUnavailable{}, spec.SetRevisionHistoryLimit(count)),
		set(spec.KindJob, spec.SetParallelism(count), spec.SetBackoffLimit(count), spec.SetActiveDeadlineSeconds(count+1),
			spec.SetPodReplacementPolicy(batchv1.Failed), spec.SetSuspend(flip(t))),
		set(spec.KindJob, spec.SetCompletions(count), spec.SetParallelism(count)),
		set(spec.KindPodDisruptionBudget, spec.SetMinAvailable(share), spec.SetBudgetSelector{Selector: labels.Everything()}),
		set(spec.KindPodDisruptionBudget, spec.SetMaxUnavailable(share), spec.SetUnhealthyPodEvictionPolicy(policyv1.AlwaysAllow)))
}
