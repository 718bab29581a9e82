package truth

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

const advance Task = "taken the next step in rolling out"

var deploymentKind = kind{
	keeper: spec.DeploymentController,
	record: recordWorkload,
	due: func(s *State, object api.Object) Task {
		if d := api.As[*api.Deployment](object); !d.Deleting() && s.canAdvance(d) {
			return advance
		}
		return ""
	},
	informed: statusesTrue,
	waiting:  maturing,
	standing: describeRollout,
	bounds:   rolloutBounds,
	fields:   slices.Concat(workloadFields, []spec.Field{spec.FieldRevisions, spec.FieldScaleWrites}),
	summarise: func(s *State, key *api.Key, sum *Summary) {
		summariseWorkload(s, key, sum)
		if w := s.Workload(key); w != nil {
			sum.Revisions, sum.ScaleWrites = w.revisions(), slices.Clone(w.scaleWrites)
		}
	},
}

func rolloutBounds(object api.Object) (low, high int) {
	d := api.As[*api.Deployment](object).Spec
	if d.Strategy == spec.Recreate {
		return 0, d.Replicas
	}
	surge, _ := intstr.GetScaledValueFromIntOrPercent(&d.MaxSurge, d.Replicas, true)
	unavailable, _ := intstr.GetScaledValueFromIntOrPercent(&d.MaxUnavailable, d.Replicas, false)
	if surge+unavailable == 0 {
		unavailable = 1
	}
	return max(d.Replicas-unavailable, 0), d.Replicas + surge
}

// canAdvance reports whether a step towards the goal would keep within bounds.
func (s *State) canAdvance(deployment *api.Deployment) bool {
	w, d := s.workloadOf(deployment), deployment.Spec
	var fresh *api.ReplicaSet
	total, freshAvailable, activeSets, oldPods := 0, 0, 0, 0
	for set, rs := range w.ReplicaSets {
		total, activeSets = total+rs.Replicas, activeSets+min(rs.Replicas, 1)
		if rs.Template.SameRevision(d.Template) && (fresh == nil || outranks(rs, fresh)) {
			fresh, freshAvailable = rs, s.Available(set, rs)
		}
	}
	for set, rs := range w.ReplicaSets {
		if rs != fresh && slices.ContainsFunc(set.pods, func(p *api.Pod) bool { return !p.Status.Phase.Terminal() }) {
			oldPods++
		}
	}
	size := 0
	if fresh != nil {
		size = fresh.Replicas
	}
	low, high := rolloutBounds(deployment)
	switch {
	case d.Paused:
		return activeSets <= 1 && total != d.Replicas && len(w.Children) > 0
	case d.Strategy == spec.Recreate:
		return total > size || (oldPods == 0 && (fresh == nil || size != d.Replicas))
	case fresh == nil || size > d.Replicas || (size < d.Replicas && total < high):
		return true
	}
	return total > size && total-size+freshAvailable > low
}

// outranks reports whether a is to be kept, and not its twin b, which has the same template. The controller
// keeps the older. Stamps are whole seconds, so of two made close together it may keep either: the one with the replicas.
func outranks(a, b *api.ReplicaSet) bool {
	if (a.Created - b.Created).Abs() < time.Second {
		return a.Replicas > b.Replicas
	}
	return a.Created < b.Created
}

// statusesTrue reports whether a Deployment's ReplicaSets have their pods and say so.
func statusesTrue(s *State, d api.Object) bool {
	for set, rs := range s.workloadOf(d).ReplicaSets {
		if set.active != rs.Replicas || rs.Status.Replicas != set.active || rs.Status.Available != s.Available(set, rs) {
			return false
		}
	}
	return true
}

// maturing says whether a rollout waits for ready pods to become available.
func maturing(s *State, object api.Object) string {
	d := api.As[*api.Deployment](object)
	young, old := false, false
	for set, rs := range s.workloadOf(d).ReplicaSets {
		young = young || s.Available(set, rs) < set.ready
		old = old || (rs.Replicas > 0 && !rs.Template.SameRevision(d.Spec.Template))
	}
	if young && old && !d.Spec.Paused && !d.Deleting() {
		return "waiting out minReadySeconds"
	}
	return ""
}

func (w *Workload) revisions() map[int]int {
	replicas := map[int]int{}
	for _, rs := range w.ReplicaSets {
		replicas[rs.Revision] += rs.Replicas
	}
	return replicas
}

func describeRollout(s *State, object api.Object) string {
	d, revisions := api.As[*api.Deployment](object), s.workloadOf(object).revisions()
	var asked []string
	for _, revision := range slices.Sorted(maps.Keys(revisions)) {
		asked = append(asked, fmt.Sprintf("%d: %d", revision, revisions[revision]))
	}
	return fmt.Sprintf("%s wants %d of image %s; its revisions ask for {%s}", d.Key.Path, d.Spec.Replicas, d.Spec.Template.Image, strings.Join(asked, ", "))
}
