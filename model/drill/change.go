package drill

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/search/kind"
	"example.com/simrun/scenarios/spec"
)

// change is one thing that a user can do to a workload's manifests.
type change struct {
	// advice is a few words, with no names.
	advice string
	// patch, unless empty, is a strategic merge patch of the workload, and edit does the same.
	patch string
	edit  func(spec.Object) spec.Object
	// needed is set if a remedy without it could pass only by the luck of its timings.
	needed bool
	// budget, unless nil, takes the place of the workload's own.
	budget *spec.PodDisruptionBudget
}

// changes lists those that might help a subject in a drill, the mildest first.
func changes(d *drill, s *subject, failed outcome, lag time.Duration) (all []change) {
	if d.name == APIOutage {
		return nil // it reaches every node alike, so a change could pass only by luck
	}
	k, _ := kind.Of(s.object)
	if d.planned && len(s.services) > 0 {
		all = append(all, preStop(s, lag))
	}
	if d.rolls != nil {
		all = append(all, strategies(s)...)
	}
	if k.Scales && s.Replicas == 1 {
		all = append(all, secondReplica)
	}
	if k.Scales && d.name == Drain {
		b := budget(s)
		b.needed = failed.down > 0 && len(s.budgets) == 0
		all = append(all, b)
	}
	if k.Scales && d.rolls == nil {
		all = append(all, spread(s, d))
	}
	return all
}

// asJSON is for values that cannot fail to be encoded.
func asJSON[T string | corev1.TopologySpreadConstraint | *metav1.LabelSelector](value T) []byte {
	text, _ := json.Marshal(value)
	return text
}

var secondReplica = change{
	advice: "run a second replica", patch: `{"spec": {"replicas": 2}}`,
	edit: func(o spec.Object) spec.Object { return kind.Edited(o, func(w *spec.Workload) { w.Replicas = 2 }) },
}

func inPod(fields string) string { return `{"spec": {"template": {"spec": {` + fields + `}}}}` }

func inDetails(edit func(*spec.Workload, *spec.Details)) func(spec.Object) spec.Object {
	return func(o spec.Object) spec.Object {
		return kind.Edited(o, func(w *spec.Workload) {
			details := w.Template.Detail()
			edit(w, &details)
			w.Template = w.Template.WithDetails(details)
		})
	}
}

// preStop sleeps for well over the time that traffic takes to follow.
func preStop(s *subject, lag time.Duration) change {
	sleep := max(5*time.Second, 2*lag.Round(time.Second))
	handler := fmt.Sprintf(`"sleep": {"seconds": %d}`, sleep/time.Second)
	if s.hook() != nil {
		handler += `, "exec": null, "httpGet": null`
	}
	hook := fmt.Sprintf(`"containers": [{"name": %s, "lifecycle": {"preStop": {%s}}}]`, asJSON(s.container), handler)
	return change{advice: "sleep in a preStop hook", patch: inPod(hook), edit: inDetails(func(_ *spec.Workload, d *spec.Details) {
		d.Containers = slices.Clone(d.Containers)
		if d.Containers == nil {
			d.Containers = []spec.Container{{Name: s.container}}
		}
		d.Containers[slices.IndexFunc(d.Containers, isApp)].PreStop = &spec.Hook{Sleep: sleep}
	})}
}

func spread(s *subject, d *drill) change {
	key, over := corev1.LabelHostname, "nodes"
	if d.name == ZoneLoss {
		key, over = corev1.LabelTopologyZone, "zones"
	}
	rule := corev1.TopologySpreadConstraint{
		MaxSkew: 1, TopologyKey: key, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: selectorOf(s.Selector),
	}
	return change{
		advice: "spread its pods over " + over, patch: inPod(fmt.Sprintf(`"topologySpreadConstraints": [%s]`, asJSON(rule))),
		edit: inDetails(func(w *spec.Workload, d *spec.Details) {
			w.Placement, d.Spread = nil, append(slices.Clip(d.Spread), rule)
		}),
	}
}

func selectorOf(selector labels.Selector) *metav1.LabelSelector {
	parsed, _ := metav1.ParseToLabelSelector(selector.String()) // it was read from one
	return parsed
}

// strategies lists the ways to roll that replace one pod at a time.
func strategies(s *subject) []change {
	switch s.object.(type) {
	case spec.Deployment:
		return []change{rolling(surgeFirst, "strategy", 1, 0), rolling(stopFirst, "strategy", 0, 1)}
	case spec.DaemonSet:
		return []change{rolling(stopFirst, "updateStrategy", 0, 1), rolling(surgeFirst, "updateStrategy", 1, 0)}
	}
	return []change{{
		advice: stopFirst, patch: `{"spec": {"updateStrategy": {"rollingUpdate": {"maxUnavailable": 1}}}}`,
		edit: func(o spec.Object) spec.Object {
			set := o.(spec.StatefulSet)
			set.MaxUnavailable = intstr.FromInt32(1)
			return set
		},
	}}
}

const (
	surgeFirst = "start each new pod before an old one goes"
	stopFirst  = "let one old pod go at a time"
)

func rolling(advice, field string, surge, unavailable int32) change {
	const patch = `{"spec": {%q: {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": %d, "maxUnavailable": %d}}}}`
	return change{advice: advice, patch: fmt.Sprintf(patch, field, surge, unavailable), edit: func(o spec.Object) spec.Object {
		if d, ok := o.(spec.Deployment); ok {
			d.Strategy, d.MaxSurge, d.MaxUnavailable = spec.RollingUpdate, intstr.FromInt32(surge), intstr.FromInt32(unavailable)
			return d
		}
		d := o.(spec.DaemonSet)
		d.MaxSurge, d.MaxUnavailable = intstr.FromInt32(surge), intstr.FromInt32(unavailable)
		return d
	}}
}

func budget(s *subject) change {
	b := spec.PodDisruptionBudget{
		Namespace: s.Namespace, Name: s.Name, Selector: s.Selector,
		MaxUnavailable: new(intstr.FromInt32(1)), UnhealthyPodEvictionPolicy: policyv1.IfHealthyBudget,
	}
	if len(s.budgets) == 0 {
		return change{advice: "add a budget", budget: &b}
	}
	b.Name, b.Selector = s.budgets[0].Name, s.budgets[0].Selector
	return change{advice: "let its budget allow one eviction", budget: &b}
}
