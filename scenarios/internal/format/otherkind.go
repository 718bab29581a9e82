package format

import (
	"slices"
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
	{spec.KindControllerRevision, spec.ControllerRevisions, ""},
	{spec.KindCronJob, spec.CronJobs, "cj"},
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
