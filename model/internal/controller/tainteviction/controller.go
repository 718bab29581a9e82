// Package tainteviction models the taint eviction controller. It deletes the pods that do
// not tolerate their node's NoExecute taints, or have done so for as long as they may.
package tainteviction

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/controller/nodelifecycle"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	workers     = 8
	deleteTries = 5
	deleteRetry = 10 * time.Millisecond
)

// Definition describes the controller.
var Definition = &controller.Definition{
	Name:     spec.TaintEvictionController,
	Involved: nodelifecycle.MayAil,
	Install: func(host *controller.Host) controller.Starter {
		return func(settled bool) controller.Controller { return start(host, settled) }
	},
}

type evictor struct {
	controller.Loop
	nodes, pods *clientgo.Informer
	podsByNode  controller.NodeIndex
	// tainted has the NoExecute taints of each node that a worker found to have any.
	tainted map[string][]corev1.Taint
	// planned goes by name, as upstream's does, so a plan can outlive its pod.
	planned  map[*api.Key]*plan
	deleters controller.Routines
}

// plan stands for a TimedWorker.
type plan struct {
	made  time.Duration
	timer sim.Timer
}

func start(host *controller.Host, settled bool) *evictor {
	e := &evictor{tainted: map[string][]corev1.Taint{}, planned: map[*api.Key]*plan{}}
	e.Init(host, workers, 0, func(*controller.Worker) controller.Syncer { return e })
	e.deleters.Init(host, math.MaxInt)
	e.Busy = func() bool { return !e.deleters.Idle() }
	e.nodes = e.Watch(spec.KindNode, e.nodeChanged)
	e.pods = e.Watch(spec.KindPod, e.podChanged)
	e.Run(settled, spec.CacheSyncWait)
	return e
}

func noExecute(object api.Object) (taints []corev1.Taint) {
	if node := api.As[*api.Node](object); node != nil {
		for _, taint := range node.Taints {
			if taint.Effect == corev1.TaintEffectNoExecute {
				taints = append(taints, taint)
			}
		}
	}
	return taints
}

func (e *evictor) nodeChanged(n *clientgo.Notification) {
	mayCancel := n.Cached == nil && len(e.planned) > 0 // the plans for an earlier Node of its name
	if mayCancel || !slices.Equal(noExecute(n.Cached), noExecute(n.New)) {
		e.Queue.Add(n.Key)
	}
}

func (e *evictor) podChanged(n *clientgo.Notification) {
	e.podsByNode.Update(n)
	was, pod := api.As[*api.Pod](n.Old), api.As[*api.Pod](n.New)
	switch {
	case len(e.tainted) == 0 && len(e.planned) == 0:
	case pod == nil:
		if e.planned[n.Key] != nil {
			e.Queue.Add(n.Key)
		}
	case e.tainted[pod.Node] == nil:
	case was == nil || was.Node != pod.Node || (was.Template != pod.Template && !reflect.DeepEqual(was.Tolerations(), pod.Tolerations())):
		e.Queue.Add(n.Key)
	}
}

// Read is all of a sync, since deletions go on in the background.
func (e *evictor) Read(key *api.Key) controller.Next {
	if key.Kind == spec.KindNode {
		e.handleNode(key)
	} else {
		e.handlePod(key)
	}
	return controller.Done
}

func (e *evictor) Act(*api.Key) error { return nil }

// handleNode stands for handleNodeUpdate. The plans for a deleted node's pods stand.
func (e *evictor) handleNode(key *api.Key) {
	node := e.nodes.Get(key)
	taints := noExecute(node)
	delete(e.tainted, key.Name)
	if node == nil {
		return
	}
	if len(taints) > 0 {
		e.tainted[key.Name] = taints
	}
	for _, pod := range e.podsByNode.On(e.pods, key.Name) {
		e.processPod(pod, taints)
	}
}

// handlePod stands for handlePodUpdate.
func (e *evictor) handlePod(key *api.Key) {
	pod := api.As[*api.Pod](e.pods.Get(key))
	switch {
	case pod == nil:
		e.cancel(key)
	case e.tainted[pod.Node] != nil:
		e.processPod(pod, e.tainted[pod.Node])
	}
}

// processPod stands for processPodOnNode. A plan that was made earlier keeps its time, even
// if the taints are now others.
func (e *evictor) processPod(pod *api.Pod, taints []corev1.Taint) {
	taint, patience := firstToExpire(taints, pod.Tolerations())
	now, key := e.Thread.Kernel().Elapsed(), pod.Key
	if old := e.planned[key]; old != nil && patience > 0 && patience != spec.Never && old.made < now {
		return
	}
	e.cancel(key)
	if patience == spec.Never {
		return
	}
	p, note := &plan{made: now}, evictionNote{key, pod.Node, taint, patience}
	e.planned[key] = p
	p.timer = e.Thread.At(now+patience, func() {
		e.deleters.Go(func(w *controller.Worker) {
			evict(w, note)
			if e.planned[key] == p {
				delete(e.planned, key)
			}
		})
	})
}

func (e *evictor) cancel(pod *api.Key) {
	if p := e.planned[pod]; p != nil {
		p.timer.Stop()
		delete(e.planned, pod)
	}
}

// firstToExpire stands for GetMatchingTolerations and getMinTolerationTime: only the first
// toleration that matches a taint counts.
func firstToExpire(taints []corev1.Taint, tolerations []corev1.Toleration) (first corev1.Taint, patience time.Duration) {
	const longest = int64(100 * 365 * 24 * time.Hour / time.Second)
	patience = spec.Never
	for _, taint := range taints {
		i := slices.IndexFunc(tolerations, func(t corev1.Toleration) bool { return api.Tolerates(&t, &taint) })
		if i < 0 {
			return taint, 0
		}
		seconds := tolerations[i].TolerationSeconds
		if seconds == nil {
			continue
		}
		if span := time.Duration(min(max(*seconds, 0), longest)) * time.Second; span < patience {
			first, patience = taint, span
		}
	}
	return first, patience
}

// evict stands for deletePodHandler. When its quick retries fail, it gives up for good.
func evict(w *controller.Worker, note evictionNote) {
	sim.Emit(w.Thread, sim.Kind(spec.ControllerDecided), note.pod.Path, note)
	for range deleteTries {
		err := markAndDelete(w, note.pod)
		if err == nil {
			return
		}
		w.Sleep(timing.Fixed(deleteRetry))
	}
}

// markAndDelete stands for addConditionAndDeletePod.
func markAndDelete(w *controller.Worker, key *api.Key) error {
	live, err := w.Call(api.Get(key))
	if err != nil {
		return err
	}
	if pod := api.As[*api.Pod](live); pod.Status.Conditions&api.DisruptionTarget == 0 {
		_, err = w.Call(api.PatchOf(&pod.Meta, api.MarkDisrupted{}))
		if err != nil {
			return err
		}
	}
	_, err = w.Call(api.Delete(key, api.DeleteOptions{}))
	return err
}

type evictionNote struct {
	pod      *api.Key
	node     string
	taint    corev1.Taint
	patience time.Duration
}

func (n evictionNote) String() string {
	if n.patience == 0 {
		return fmt.Sprintf("will evict %s, which does not tolerate %s on %s", n.pod.Path, n.taint.ToString(), n.node)
	}
	return fmt.Sprintf("will evict %s, which has tolerated %s on %s for %s", n.pod.Path, n.taint.ToString(), n.node, spec.FormatDuration(n.patience))
}
