package invariant

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
)

// converges is the invariant of that name: in the end what is wanted runs, nothing
// else does, and no work is due.
type converges struct {
	*Run
	// exits has the pods whose instances have ended or been stopped though they were wanted.
	exits map[api.UID]exits
	// evictions counts the pods of each workload that were evicted after the scenario's duration.
	evictions map[*truth.Workload]int
}

type exits struct {
	count int
	last  time.Duration
	down  bool // it has not been started since
}

func (c *converges) Attach(run *Run) {
	c.Run = run
	run.OnInstance(c.instanceChanged)
	run.OnClosing(func() { run.OnWrite(c.noteEviction) })
	run.Await(c.podsAstray)
	run.Await(c.workUndone)
}

func (c *converges) podsAstray(yield func(Finding) bool) {
	for _, key := range c.Store.Topic(spec.KindPod).Keys() {
		record, satisfied := c.Pod(key), false
		for _, i := range record.Instances {
			if c.Wanted(i) || c.cycling(i.Pod) {
				satisfied = satisfied || !i.Stopping || c.partlyDone(i)
			} else if !yield(astray(key, i.Node.Name, "is still running on "+i.Node.Name+", though nothing wants it", "an unwanted pod runs")) {
				return
			}
		}
		pod := c.Assigned(key)
		if pod == nil || satisfied || record.Rejected == pod.UID || (record.Static == nil && !c.heard(pod)) || c.looping(pod) || c.cycling(pod) || c.overdueStatic(record) {
			continue
		}
		if !yield(astray(key, pod.Node, "is wanted on "+pod.Node+", but is not running", "a wanted pod does not run")) {
			return
		}
	}
}

func (c *converges) instanceChanged(i *truth.Instance) {
	e, down := c.exits[i.Pod.UID], i.Gone || i.Stopping
	if (!down && !e.down) || !c.Wanted(i) {
		return
	}
	if down && !e.down {
		e.count++
	}
	if down {
		e.last = c.Kernel.Elapsed()
	}
	if c.exits == nil {
		c.exits = map[api.UID]exits{}
	}
	e.down = down
	c.exits[i.Pod.UID] = e
}

// partlyDone reports whether a pod runs on without a container that was stopped, and that its
// restart policy may leave so.
func (c *converges) partlyDone(i *truth.Instance) bool {
	return c.InPlace && !i.Busy() && i.Pod.Template.Restart() != api.RestartAlways
}

// looping reports whether the end of the run has caught a pod that keeps exiting in its back-off, or just after.
func (c *converges) looping(pod *api.Pod) bool {
	const resync = time.Minute // after which a kubelet looks at a pod in any case
	e := c.exits[pod.UID]
	return c.Concluding() && e.count > 1 && c.Kernel.Elapsed()-e.last-resync <= c.Config.CrashBackOffMax.Max
}

func (c *converges) noteEviction(w *truth.Write) {
	// One that was made since then was not merely left on a node that had been lost.
	if owner := w.Before.Owner; owner != nil && w.Evicts() && !w.By.Evicts && w.Before.Pod.Created > c.ClosedAt() {
		if c.evictions == nil {
			c.evictions = map[*truth.Workload]int{}
		}
		c.evictions[owner.Top()]++
	}
}

// cycling reports whether the end of the run has caught a workload, or a part of one, whose
// pods keep coming to a taint that they tolerate only for a time. It has no state of rest.
func (c *converges) cycling(object api.Object) bool {
	if !c.Concluding() {
		return false
	}
	w := cmp.Or(c.Owner(object), c.Workload(object.Metadata().Key))
	return w != nil && c.evictions[w.Top()] > 0
}

// hasLoopingPod reports whether a workload's wait may be for a pod that will exit before it is over.
func (c *converges) hasLoopingPod(workload api.Object) bool {
	w := c.Workload(workload.Metadata().Key)
	return w != nil && slices.ContainsFunc(append([]*truth.Workload{w}, w.Children...), func(part *truth.Workload) bool {
		return slices.ContainsFunc(part.Pods(), c.looping)
	})
}

// overdueStatic reports whether a static pod may have met its deadline between two runs. No
// kill then tells of its end, and it has no phase.
func (c *converges) overdueStatic(record *truth.Pod) bool {
	pod := record.Static
	return pod != nil && pod.Template.Detail().ActiveDeadline > 0 && c.exits[pod.UID].count > 0
}

// heard reports whether any kubelet could hear of a pod in the store.
func (c *converges) heard(pod *api.Pod) bool {
	n := c.Node(pod.Node)
	return n != nil && n.HearsAPI
}

func astray(key *api.Key, node, how, class string) Finding {
	return Finding{Actor: truth.Kubelet(node), Object: key.Path, Class: class, Message: "at the end, " + key.Path + " " + how}
}

func (c *converges) workUndone(yield func(Finding) bool) {
	for _, topic := range c.Store.Topics() {
		keeper := truth.Keeper(topic.Kind)
		for _, key := range topic.Keys() {
			object := c.Store.Get(key)
			if object == nil || c.cycling(object) {
				continue
			}
			task, actor := c.Due(object), keeper
			if task == "" && c.abandoned(object.Metadata()) {
				task, actor = "collected", spec.GarbageCollector
			}
			if task != "" && !yield(Finding{
				Actor: actor, Object: key.Path, Related: controllerOf(object), Class: task.Class(),
				Message: fmt.Sprintf("at the end, %s has not %s %s", actor, task, key.Path), Truth: c.Standing(object),
			}) {
				return
			}
			if why := c.Waiting(object); why != "" && !c.hasLoopingPod(object) && !yield(Finding{
				Actor: keeper, Object: key.Path, Class: "still rolling out",
				Message: "at the end, " + key.Path + " is still " + why, Truth: c.Standing(object),
			}) {
				return
			}
		}
	}
}

// abandoned reports whether an object has owners, all of which are gone.
func (c *converges) abandoned(m *api.Meta) bool {
	return len(m.Owners) > 0 && !m.Deleting() && !slices.ContainsFunc(m.Owners, func(o api.Owner) bool { return c.Store.Owner(o) != nil })
}
