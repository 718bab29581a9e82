package format

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/manifest"
	"example.com/simrun/scenarios/internal/spec"
)

var statefulSetKind = describe(kindForm{
	kind: spec.KindStatefulSet, resource: spec.StatefulSets, spellings: []string{"statefulset.apps", "statefulsets.apps", "sts.apps"},
	phrase: "an sts", list: "statefulSets", workload: true, patchable: true,
	fields: statefulSetFields, wants: workloadWants, build: buildStatefulSet, checkSet: checkingAfter(checkStatefulSet),
	flatten: flattening(flattenStatefulSet),
})

// updateForm is how a StatefulSet or a DaemonSet replaces its pods.
type updateForm struct {
	strategy                 spec.Strategy
	bare                     bool
	maxSurge, maxUnavailable intstr.IntOrString
}

var blankUpdate = updateForm{strategy: spec.RollingUpdate, maxUnavailable: intstr.FromInt32(1)}

var updateFields = objectTable{
	settable[spec.SetStrategy]("updateStrategy", "How pods are replaced", codec.Keyword("strategy", spec.RollingUpdate, spec.OnDelete),
		func(f *objectForm) *spec.Strategy { return &f.update.strategy }),
	settable[spec.SetMaxUnavailable]("maxUnavailable", "How many pods an update may leave unavailable", shareValue,
		func(f *objectForm) *intstr.IntOrString { return &f.update.maxUnavailable }),
	historyLimitField,
}

var statefulSetFields = slices.Concat(workloadFields, updateFields, objectTable{
	settable[spec.SetPartition]("partition", "How many of the first pods an update leaves alone", codec.Count, func(f *objectForm) *int { return &f.partition }),
	fixed("bareStrategy", "Stands for the type RollingUpdate with no rollingUpdate block", codec.Bool, func(f *objectForm) *bool { return &f.update.bare }),
	fixed("podManagementPolicy", "Whether pods start and stop one at a time", codec.Keyword("policy", appsv1.OrderedReadyPodManagement, appsv1.ParallelPodManagement),
		func(f *objectForm) *appsv1.PodManagementPolicyType { return &f.podManagement }),
	settable[spec.SetFirstOrdinal]("ordinals", "How its pods are numbered",
		codec.Table[int]{codec.Bind("start", "The first pod's ordinal", codec.Count, func(n *int) *int { return n })}.Codec("ordinals", 0),
		func(f *objectForm) *int { return &f.firstOrdinal }),
})

func buildStatefulSet(r *reader, f objectForm, m codec.Record) []spec.Object {
	checkStatefulSet(r, f, m)
	if f.update.bare && (f.update.strategy == spec.OnDelete || cmp.Or(m.Get("maxUnavailable"), m.Get("partition")) != nil) {
		r.Fail(m.At("bareStrategy"), "bareStrategy is for the strategy RollingUpdate with no partition or maxUnavailable")
	}
	return []spec.Object{spec.StatefulSet{
		Workload: buildWorkload(r, f, m), PodManagementPolicy: f.podManagement, Strategy: f.update.strategy, Partition: f.partition,
		MaxUnavailable: f.update.maxUnavailable, RevisionHistoryLimit: f.historyLimit, FirstOrdinal: f.firstOrdinal, BareStrategy: f.update.bare,
	}}
}

func checkStatefulSet(r *reader, f objectForm, m codec.Record) {
	switch given := cmp.Or(m.Get("maxUnavailable"), m.Get("partition")); {
	case given == nil:
	case f.update.strategy == spec.OnDelete:
		r.Fail(given, "partition and maxUnavailable are for the strategy RollingUpdate, not OnDelete")
	case amountOf(f.update.maxUnavailable) == 0:
		r.Fail(given, "maxUnavailable cannot be 0, or an update could take no step")
	}
}

func flattenStatefulSet(s spec.StatefulSet, f *objectForm) {
	f.setWorkload(s.Workload)
	f.update.strategy, f.podManagement, f.historyLimit, f.firstOrdinal = s.Strategy, s.PodManagementPolicy, s.RevisionHistoryLimit, s.FirstOrdinal
	if s.Strategy != spec.OnDelete {
		f.partition, f.update.maxUnavailable, f.update.bare = s.Partition, s.MaxUnavailable, s.BareStrategy
	}
}

// isOrdinalPod reports whether ref is named as a pod of one of the file's StatefulSets is.
func (x *resolver) isOrdinalPod(ref spec.Ref) bool {
	set, _, numbered := manifest.CutOrdinal(ref.Name)
	return ref.Kind == spec.KindPod && numbered && x.known[spec.Ref{Kind: spec.KindStatefulSet, Namespace: ref.Namespace, Name: set}.String()] != nil
}

// refuseNamesakes refuses a bare pod of the start whose name a StatefulSet of the start needs.
func (x *resolver) refuseNamesakes() {
	sets := map[spec.Ref]spec.StatefulSet{}
	for _, d := range x.form.objects {
		if set, ok := d.object.(spec.StatefulSet); ok {
			sets[set.Ref()] = set
		}
	}
	for _, d := range x.form.objects {
		pod, _ := d.object.(spec.Pod)
		name, ordinal, _ := manifest.CutOrdinal(pod.Name)
		set := sets[spec.Ref{Kind: spec.KindStatefulSet, Namespace: pod.Namespace, Name: name}]
		if set.FirstOrdinal <= ordinal && ordinal < set.FirstOrdinal+set.Replicas {
			x.failWith(d, "name", "%s has the name of one of the pods of %s", pod.Ref(), set.Ref())
		}
	}
}
