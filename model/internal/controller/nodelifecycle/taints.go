package nodelifecycle

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

// These stand for UpdateTaintBackoff.
const taintTries = 5

var taintRetry = sim.Latency{Site: timing.Jitter, Min: 100 * time.Millisecond, Max: 200 * time.Millisecond}

var (
	unreachable = corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoExecute}
	notReady    = corev1.Taint{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoExecute}
)

func hasNoExecute(node *api.Node) bool { return node.HasTaint(unreachable) || node.HasTaint(notReady) }

// noExecuteFor is the taint that an unready node should have, and the one that it should not.
func noExecuteFor(node *api.Node) (right, wrong corev1.Taint) {
	if node.Status.Ready == api.NodeUnknown {
		return unreachable, notReady
	}
	return notReady, unreachable
}

// taintNewNodes stands for the admission plugin TaintNodesByCondition. It is there only
// beside the controller, which takes the taint off again.
type taintNewNodes struct{}

// Admit implements [api.Admission].
func (taintNewNodes) Admit(_ api.Author, old, object api.Object) error {
	if old == nil && api.As[*api.Node](object) != nil {
		taintChange{add: []corev1.Taint{{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoSchedule}}}.Apply(object)
	}
	return nil
}

// taintChange is taints to add and to remove.
type taintChange struct{ add, remove []corev1.Taint }

func (t taintChange) empty() bool { return len(t.add) == 0 && len(t.remove) == 0 }

// Apply implements [api.Patch].
func (t taintChange) Apply(object api.Object) bool {
	node := api.As[*api.Node](object)
	was := node.Taints
	node.Taints = slices.DeleteFunc(slices.Clone(was), func(have corev1.Taint) bool {
		return slices.ContainsFunc(t.remove, func(taint corev1.Taint) bool { return taint.MatchTaint(&have) })
	})
	for _, taint := range t.add {
		if !node.HasTaint(taint) {
			node.Taints = append(node.Taints, taint)
		}
	}
	return !slices.Equal(was, node.Taints)
}

// noScheduleChange is what makes a node's NoSchedule taints follow its condition and its cordon.
func noScheduleChange(node *api.Node) (change taintChange) {
	follow := func(key string, wanted bool) {
		taint := corev1.Taint{Key: key, Effect: corev1.TaintEffectNoSchedule}
		switch has := node.HasTaint(taint); {
		case wanted && !has:
			change.add = append(change.add, taint)
		case has && !wanted:
			change.remove = append(change.remove, taint)
		}
	}
	follow(corev1.TaintNodeNotReady, node.Status.Ready == api.NodeNotReady)
	follow(corev1.TaintNodeUnreachable, node.Status.Ready == api.NodeUnknown)
	follow(corev1.TaintNodeUnschedulable, node.Unschedulable)
	return change
}

// swapTaints stands for SwapNodeControllerTaint. It removes only what the given version has.
func swapTaints(w *controller.Worker, node *api.Node, change taintChange) error {
	if len(change.add) > 0 {
		err := patchTaints(w, node.Key, taintChange{add: change.add})
		if err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(change.remove, node.HasTaint) {
		return nil
	}
	return patchTaints(w, node.Key, taintChange{remove: change.remove})
}

// patchTaints stands for AddOrUpdateTaintOnNode and RemoveTaintOffNode. A taint that is there
// already is written again, since it has a new time.
func patchTaints(w *controller.Worker, node *api.Key, change taintChange) error {
	for try := 1; ; try++ {
		live, err := w.Call(api.Get(node))
		if err != nil {
			return err
		}
		differs := change.Apply(live.Clone())
		if !differs && len(change.add) == 0 {
			return nil
		}
		patch := &taintPatch{taintChange: change, of: live.Metadata().Version}
		_, err = w.Call(api.PatchOf(live.Metadata(), patch))
		if err != nil || !patch.conflicts {
			return err
		}
		if try == taintTries {
			return api.ErrConflict
		}
		w.Sleep(taintRetry)
	}
}

// taintPatch is a change to one version of a Node.
type taintPatch struct {
	taintChange
	of        api.Version
	conflicts bool
}

// Apply implements [api.Patch].
func (p *taintPatch) Apply(object api.Object) bool {
	p.conflicts = object.Metadata().Version != p.of
	return !p.conflicts && p.taintChange.Apply(object)
}

// processTaints stands for processTaintBaseEviction. The next pass mends a failure.
func (c *lifecycle) processTaints(w *controller.Worker, node *api.Node) {
	if node.Ready() {
		c.markReachable(w, node)
		return
	}
	right, wrong := noExecuteFor(node)
	if node.HasTaint(wrong) {
		_ = swapTaints(w, node, taintChange{add: []corev1.Taint{right}, remove: []corev1.Taint{wrong}})
		return
	}
	z := c.zoneOf(node)
	if !node.HasTaint(right) {
		z.forget(node.Key)
	}
	z.enqueue(node.Key)
	c.wakeTainter(z)
}

// markReachable stands for markNodeAsReachable.
func (c *lifecycle) markReachable(w *controller.Worker, node *api.Node) {
	if hasNoExecute(node) {
		err := patchTaints(w, node.Key, taintChange{remove: []corev1.Taint{unreachable, notReady}})
		if err != nil {
			return
		}
	}
	c.zoneOf(node).forget(node.Key)
}
