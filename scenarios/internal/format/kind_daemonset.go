package format

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/spec"
)

var daemonSetKind = describe(kindForm{
	kind: spec.KindDaemonSet, resource: spec.DaemonSets, spellings: []string{"daemonset.apps", "daemonsets.apps", "ds.apps"},
	phrase: "a ds", list: "daemonSets", workload: true, patchable: true,
	fields: daemonSetFields, wants: workloadWants, build: buildDaemonSet, checkSet: checkingAfter(checkDaemonSet),
	flatten: flattening(flattenDaemonSet),
})

var daemonSetFields = slices.Concat(workloadFields.without("replicas", "placement"), updateFields, objectTable{
	settable[spec.SetMaxSurge]("maxSurge", "How many nodes may have a new pod beside an old one", shareValue,
		func(f *objectForm) *intstr.IntOrString { return &f.update.maxSurge }),
})

func buildDaemonSet(r *reader, f objectForm, m codec.Record) []spec.Object {
	if amountOf(f.update.maxSurge) > 0 && m.Get("maxUnavailable") == nil {
		f.update.maxUnavailable = intstr.FromInt32(0)
	}
	checkDaemonSet(r, f, m)
	f.replicas = 0
	return []spec.Object{spec.DaemonSet{
		Workload: buildWorkload(r, f, m), Strategy: f.update.strategy,
		MaxSurge: f.update.maxSurge, MaxUnavailable: f.update.maxUnavailable, RevisionHistoryLimit: f.historyLimit,
	}}
}

func checkDaemonSet(r *reader, f objectForm, m codec.Record) {
	surge, unavailable := m.Get("maxSurge"), m.Get("maxUnavailable")
	switch given := cmp.Or(surge, unavailable); {
	case given == nil:
	case f.update.strategy == spec.OnDelete:
		r.Fail(given, "maxSurge and maxUnavailable are for the strategy RollingUpdate, not OnDelete")
	case !f.whole() && (surge == nil || unavailable == nil):
	case (amountOf(f.update.maxSurge) == 0) == (amountOf(f.update.maxUnavailable) == 0):
		r.Fail(given, "exactly one of a DaemonSet's maxSurge and maxUnavailable must be 0")
	}
}

func flattenDaemonSet(d spec.DaemonSet, f *objectForm) {
	f.setWorkload(d.Workload)
	f.update.strategy, f.historyLimit = d.Strategy, d.RevisionHistoryLimit
	if d.Strategy != spec.OnDelete {
		f.update.maxSurge, f.update.maxUnavailable = d.MaxSurge, d.MaxUnavailable
	}
}
