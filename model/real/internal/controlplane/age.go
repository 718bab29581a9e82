package controlplane

import (
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/model/internal/apiserver/api"
)

// ages makes the pods of the start look as old to the controllers as the models' are. They
// are really seconds old, and a scale-down would take them for no older than new ones.
type ages struct {
	// warm is the latest time at which a pod was seen before 0s.
	warm time.Time
	// longAgo is the time that is given in place of any up to warm.
	longAgo metav1.Time
}

// backdate changes a pod on its way into a cache.
func (a *ages) backdate(pod *corev1.Pod, warmingUp bool) {
	if warmingUp {
		a.warm = time.Now()
	}
	if a.longAgo.IsZero() {
		a.longAgo = metav1.NewTime(time.Now().Add(api.LongAgo).Truncate(time.Second))
	}
	if !pod.CreationTimestamp.After(a.warm) {
		pod.CreationTimestamp = a.longAgo
	}
	for i := range pod.Status.Conditions {
		if c := &pod.Status.Conditions[i]; c.Type == corev1.PodReady && !c.LastTransitionTime.After(a.warm) {
			c.LastTransitionTime = a.longAgo
		}
	}
}

// extendDeadline changes a Job on its way into a cache, so that the warm-up takes nothing from
// its activeDeadlineSeconds. The controller writes only a Job's status, so the store never sees it.
func (l *life) extendDeadline(job *batchv1.Job) {
	if job.Spec.ActiveDeadlineSeconds == nil || job.Status.StartTime == nil {
		return
	}
	given := *job.Spec.ActiveDeadlineSeconds
	var extend func()
	extend = func() {
		warm := l.Bubble.Epoch()
		if l.process.host.Config.WarmingUp { // Its length is known only at its end, and may be more than the deadline.
			warm = time.Now()
			time.AfterFunc(time.Second, extend)
		}
		*job.Spec.ActiveDeadlineSeconds = given + int64(max(warm.Sub(job.Status.StartTime.Time), 0)/time.Second)
	}
	extend()
}
