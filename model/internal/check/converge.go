package check

import (
	"fmt"
	"slices"
	"strings"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// Converged reports whether the end of a run would find nothing to wait for.
func (j *Judge) Converged() bool {
	never := func(Finding) bool { return false }
	converged := j.workloadsAtGoal(never) && j.podsAtGoal(never) && j.cachesAtGoal(never)
	if converged {
		j.convergedAt = j.kernel.Steps() + 1
	}
	return converged
}

// Conclude judges the invariants that hold at the end.
func (j *Judge) Conclude() {
	report := func(f Finding) bool {
		j.kernel.Because(0)
		j.report(f)
		return true
	}
	if j.convergedAt == j.kernel.Steps()+1 {
		j.findLeaks(report)
		return
	}
	j.cachesAtGoal(report)
	j.findLeaks(report)
	j.podsAtGoal(report)
	j.workloadsAtGoal(report)
}

// Each of the functions below yields what is still awaited, and returns false if
// yield does.

func (j *Judge) podsAtGoal(yield func(Finding) bool) bool {
	for _, key := range j.store.Topic(spec.KindPod).Keys() {
		record, satisfied := j.Pod(key), false
		for _, i := range record.Instances {
			if j.Wanted(i) {
				satisfied = satisfied || !i.Stopping
			} else if !yield(podAstray(key, i.Node, "is still running on "+i.Node+", though nothing wants it", "an unwanted pod runs")) {
				return false
			}
		}
		pod := j.Assigned(key)
		if pod == nil || satisfied || record.rejected == pod.UID || (record.Static == nil && !j.world.Serves(pod.Node)) {
			continue
		}
		if !yield(podAstray(key, pod.Node, "is wanted on "+pod.Node+", but is not running", "a wanted pod does not run")) {
			return false
		}
	}
	return true
}

func podAstray(key *api.Key, node, how, class string) Finding {
	return Finding{Invariant: spec.Converges, Actor: kubeletOf(node), Object: key.Path, Class: class, Message: "at the end, " + key.Path + " " + how}
}

func (j *Judge) workloadsAtGoal(yield func(Finding) bool) bool {
	for _, topic := range j.store.Topics() {
		for _, key := range topic.Keys() {
			object := j.store.Get(key)
			if object == nil {
				continue
			}
			task, actor := j.due(object)
			if task == noTask && j.abandoned(object.Metadata()) {
				task, actor = "collected", spec.GarbageCollector
			}
			if task != noTask && !yield(Finding{
				Invariant: spec.Converges, Actor: actor, Object: key.Path, Related: ownerOf(object), Class: task.class(),
				Message: fmt.Sprintf("at the end, %s has not %s %s", actor, task, key.Path), Truth: j.standing(object),
			}) {
				return false
			}
			if j.maturing(object) && !yield(Finding{
				Invariant: spec.Converges, Actor: spec.DeploymentController, Object: key.Path, Class: "still rolling out",
				Message: "at the end, " + key.Path + " is still waiting out minReadySeconds", Truth: j.standing(object),
			}) {
				return false
			}
		}
	}
	return true
}

// maturing reports whether a rollout waits for ready pods to become available.
func (j *Judge) maturing(object api.Object) bool {
	d := api.As[*api.Deployment](object)
	if d == nil || d.Spec.Paused || d.Deleting() {
		return false
	}
	young, old := false, false
	for set, rs := range j.workloadOf(&d.Meta).sets {
		young = young || j.available(set, rs) < set.ready
		old = old || (rs.Replicas > 0 && !rs.Template.SameRevision(d.Spec.Template))
	}
	return young && old
}

// abandoned reports whether an object has owners, all of which are gone.
func (j *Judge) abandoned(m *api.Meta) bool {
	return len(m.Owners) > 0 && !m.Deleting() && !slices.ContainsFunc(m.Owners, func(o api.Owner) bool {
		owner := j.store.Get(o.Key)
		return owner != nil && owner.Metadata().UID == o.UID
	})
}

// cachesAtGoal is caches-converge.
func (j *Judge) cachesAtGoal(yield func(Finding) bool) bool {
	for _, cache := range j.world.Caches() {
		for _, key := range cache.Topic().Keys() {
			cached, stored := cache.Get(key), j.store.Get(key)
			if cached == stored {
				continue
			}
			how := "holds an old version of"
			if cached == nil {
				how = "lacks"
			} else if stored == nil {
				how = "still holds the deleted"
			}
			actor := cache.Feed()[:strings.LastIndexByte(cache.Feed(), '/')]
			if !yield(Finding{
				Invariant: spec.CachesConverge, Actor: actor, Object: key.Path, Related: []string{cache.Feed()},
				Class:    "a cache " + how + " object",
				Message:  fmt.Sprintf("at the end, the cache %s %s %s", cache.Feed(), how, key.Path),
				Believed: describe(key, cached), Truth: describe(key, stored),
			}) {
				return false
			}
		}
	}
	return true
}

func describe(key *api.Key, object api.Object) string {
	if object == nil {
		return key.Path + " does not exist"
	}
	return fmt.Sprintf("%s at version %d: %s", key.Path, object.Metadata().Version, api.Describe(object))
}

// findLeaks is no-leak.
func (j *Judge) findLeaks(yield func(Finding) bool) {
	for _, b := range j.world.Balancers() {
		if s := j.store.Get(b.Service); s == nil || s.Metadata().UID != b.UID {
			yield(Finding{
				Invariant: spec.NoLeak, Actor: spec.ServiceController, Object: b.Service.Path, Class: "a load balancer has no Service",
				Message: "at the end, the load balancer of the deleted " + b.Service.Path + " is still there",
			})
		}
	}
}
