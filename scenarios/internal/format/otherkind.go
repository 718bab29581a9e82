package format

import (
	"slices"
	"strconv"
	"strings"

	"example.com/simrun/scenarios/internal/spec"
)

// otherKind is a built-in kind with no model, by kubectl's names for it.
type otherKind struct {
	kind     spec.Kind
	resource spec.Resource
	short    string // may be empty
}

var otherKinds = []otherKind{
	{spec.KindStatefulSet, spec.StatefulSets, "sts"},
	{spec.KindDaemonSet, spec.DaemonSets, "ds"},
	{"controllerrevision.apps", spec.ControllerRevisions, ""},
	{spec.KindJob, spec.Jobs, ""},
	{spec.KindCronJob, spec.CronJobs, "cj"},
	{spec.KindPodDisruptionBudget, spec.PodDisruptionBudgets, "pdb"},
	{"endpointslice.discovery.k8s.io", spec.EndpointSlices, ""},
	{"lease.coordination.k8s.io", spec.Leases, ""},
	{"persistentvolumeclaim", spec.PersistentVolumeClaims, "pvc"},
	{"persistentvolume", "persistentvolumes", "pv"},
	{"configmap", "configmaps", "cm"},
	{"secret", "secrets", ""},
	{"namespace", "namespaces", "ns"},
	{"serviceaccount", "serviceaccounts", "sa"},
	{"priorityclass.scheduling.k8s.io", "priorityclasses", "pc"},
	{"horizontalpodautoscaler.autoscaling", "horizontalpodautoscalers", "hpa"},
}

// spelledOther is the kind with no model that text is a name of, or nil.
func spelledOther(text string) *otherKind {
	text = strings.ToLower(strings.TrimSpace(text))
	i := slices.IndexFunc(otherKinds, func(k otherKind) bool {
		singular, _, _ := strings.Cut(string(k.kind), ".")
		return text != "" && slices.Contains([]string{string(k.kind), singular, string(k.resource), k.short}, text)
	})
	if i < 0 {
		return nil
	}
	return &otherKinds[i]
}

// isOrdinalPod reports whether ref is named as a pod of one of the file's StatefulSets is.
func (x *resolver) isOrdinalPod(ref spec.Ref) bool {
	dash := strings.LastIndexByte(ref.Name, '-')
	_, err := strconv.ParseUint(ref.Name[dash+1:], 10, 31)
	return ref.Kind == spec.KindPod && dash > 0 && err == nil &&
		x.known[spec.Ref{Kind: spec.KindStatefulSet, Namespace: ref.Namespace, Name: ref.Name[:dash]}.String()] != nil
}
