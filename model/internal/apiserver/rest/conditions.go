package rest

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

const rolledOut = string(api.NewReplicaSetAvailable)

// stalled has the status of each Progressing condition that is not true.
var stalled = map[api.ProgressReason]corev1.ConditionStatus{
	api.DeploymentPaused: corev1.ConditionUnknown, api.DeploymentResumed: corev1.ConditionUnknown,
	api.ReplicaSetCreateError: corev1.ConditionFalse, api.ProgressDeadlineExceeded: corev1.ConditionFalse,
}

// followConditions keeps the conditions that the modelled Deployment controller
// leaves out. They depend on history, and change only when it writes a status.
func (s *Server) followConditions(_ api.Author, change *api.Change) {
	d := api.As[*api.Deployment](change.New)
	if d == nil {
		return
	}
	var conditions []appsv1.DeploymentCondition
	if old := api.As[*api.Deployment](change.Old); old != nil {
		conditions = s.conditionsOf(old)
		if old.Status != d.Status && bytes.Equal(old.Original, d.Original) {
			conditions = s.nextConditions(conditions, d, change.At)
		}
	}
	s.conditions[d] = conditions
}

func (s *Server) conditionsOf(d *api.Deployment) []appsv1.DeploymentCondition {
	conditions, followed := s.conditions[d]
	if !followed && s.real == nil && d.Status.ObservedGeneration > 0 {
		return s.nextConditions(nil, d, d.Created)
	}
	return conditions
}

// nextConditions stands for calculateStatus and, where the controller keeps no Progress,
// syncRolloutStatus. before is empty, or has Available and then Progressing.
func (s *Server) nextConditions(before []appsv1.DeploymentCondition, d *api.Deployment, at time.Duration) []appsv1.DeploymentCondition {
	available := appsv1.DeploymentCondition{
		Type: appsv1.DeploymentAvailable, Status: corev1.ConditionTrue, Reason: "MinimumReplicasAvailable",
	}
	if d.Status.Available < d.Spec.Replicas-mayBeUnavailable(d.Spec) {
		available.Status, available.Reason = corev1.ConditionFalse, "MinimumReplicasUnavailable"
	}
	progressing := appsv1.DeploymentCondition{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionTrue, Reason: "ReplicaSetUpdated"}
	stillRolledOut := len(before) > 0 && before[1].Reason == rolledOut
	switch reason := d.Status.Progress.Reason; {
	case reason != "":
		progressing.Status, progressing.Reason = cmp.Or(stalled[reason], corev1.ConditionTrue), string(reason)
	case d.Spec.Paused:
		progressing.Status, progressing.Reason = corev1.ConditionUnknown, "DeploymentPaused"
	case d.Status.Updated != d.Status.Replicas:
	case stillRolledOut, d.Status.Updated == d.Spec.Replicas && d.Status.Available == d.Spec.Replicas:
		progressing.Reason = rolledOut
	}
	after := []appsv1.DeploymentCondition{available, progressing}
	for i := range after {
		c := &after[i]
		c.LastUpdateTime, c.LastTransitionTime = s.timeAt(at), s.timeAt(at)
		if len(before) > 0 && before[i].Status == c.Status {
			c.LastTransitionTime = before[i].LastTransitionTime
			if before[i].Reason == c.Reason {
				c.LastUpdateTime = before[i].LastUpdateTime
			}
		}
	}
	return after
}

// mayBeUnavailable stands for the Deployment controller's MaxUnavailable.
func mayBeUnavailable(d *api.DeploymentSpec) int {
	if d.Strategy == spec.Recreate {
		return 0
	}
	// Both were validated when they were written.
	surge, _ := intstr.GetScaledValueFromIntOrPercent(&d.MaxSurge, d.Replicas, true)
	unavailable, _ := intstr.GetScaledValueFromIntOrPercent(&d.MaxUnavailable, d.Replicas, false)
	if surge == 0 && unavailable == 0 {
		return 1
	}
	return unavailable
}

func conditionStatus(holds bool) corev1.ConditionStatus {
	if holds {
		return corev1.ConditionTrue
	}
	return corev1.ConditionFalse
}

// upsert replaces the first match in a list, or appends.
func upsert[T any](list []T, item T, match func(T) bool) []T {
	if i := slices.IndexFunc(list, match); i >= 0 {
		list[i] = item
		return list
	}
	return append(list, item)
}
