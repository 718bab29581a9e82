package daemonset

import (
	"cmp"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/controller/history"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// burstReplicas caps the creations of one sync, and its deletions.
const burstReplicas = 250

var errNodeGone = errors.New("an old pod's node is not in the cache")

// syncer stands for syncDaemonSet.
type syncer struct {
	*daemonSetController
	worker *controller.Worker

	survey
	claimed []*api.Pod
	// waited says that other actors have run since the pods were read.
	waited bool
}

func (c *syncer) Read(key *api.Key) controller.Next {
	ds := api.As[*api.DaemonSet](c.sets.Get(key))
	if ds == nil {
		c.expectations.Clear(key)
	}
	if ds == nil || ds.Deleting() {
		return controller.Done
	}
	c.takeNodes(ds, c.nodes.Values())
	return controller.AfterOthers
}

func (c *syncer) Act(key *api.Key) error {
	ds := c.ds
	revisions, err := history.Claim(c.worker, ds, &c.revisions)
	if err != nil {
		return err
	}
	latest, err := revisions.Latest(c.worker, c.Store(), &ds.Meta, ds.Spec.Template)
	if err != nil {
		return err
	}
	c.hash, c.waited = latest.Labels[api.RevisionLabel], true
	if !c.expectations.Satisfied(key) {
		c.expectations.HeldBack(key)
		return c.updateStatus(ds.Status.ObservedGeneration)
	}
	err = c.managePods()
	if err == nil {
		err = c.cleanupHistory(revisions, latest)
	}
	return cmp.Or(err, c.updateStatus(ds.Generation))
}

// readPods brings the survey up to date with the cache, as each part of a sync does upstream.
func (c *syncer) readPods() (err error) {
	if !c.waited {
		return nil
	}
	c.claimed, err = controller.Claim(c.worker, c.claimed[:0], c.ds, &c.pods, nil)
	c.takePods(c.claimed, c.Thread.Kernel().Elapsed())
	c.waited = err != nil
	return err
}

// managePods stands for manage and, if that has left nothing to wait for, rollingUpdate.
func (c *syncer) managePods() error {
	err := c.readPods()
	if err != nil {
		return err
	}
	err = c.carryOut(c.placement(c.mayReplace), "to suit its nodes")
	if err != nil || !c.expectations.Satisfied(c.ds.Key) || c.ds.Spec.Strategy != spec.RollingUpdate {
		return err
	}
	err = c.readPods()
	if err != nil {
		return err
	}
	if c.surgeIsBlocked() {
		return errNodeGone
	}
	return c.carryOut(c.rollout(c.choose), "to roll it out")
}

func (c *syncer) mayReplace(node string) bool {
	delay := c.failures.try(c.ds, node, c.now)
	if delay > 0 {
		c.Queue.AddAfter(c.ds.Key, delay)
	}
	return delay == 0
}

func (c *syncer) choose(candidates []*site, n int) []*site {
	if n > 0 && n < len(candidates) {
		timing.Shuffle(c.worker.Thread, candidates)
	}
	return candidates[:max(min(n, len(candidates)), 0)]
}

// carryOut stands for syncNodes.
func (c *syncer) carryOut(p plan, purpose string) error {
	ds, creates, deletes := c.ds, min(len(p.create), burstReplicas), min(len(p.delete), burstReplicas)
	if creates+deletes == 0 {
		c.expectations.Clear(ds.Key)
		return nil
	}
	c.waited = true
	sim.Emit(c.Thread, sim.Kind(spec.ControllerDecided), ds.Key.Path, planNote{ds.Key, creates, deletes, purpose})
	c.expectations.Set(ds.Key, creates, deletes)
	timing.Shuffle(c.worker.Thread, p.create) // a lister gives the nodes in no order
	prototype := newPod(ds, c.hash)
	missed, err := c.worker.SlowStart(creates, func(i int) api.Request {
		pod := api.Copy(prototype)
		pod.Target = p.create[i]
		return controller.BasedOn(ds, api.Generate(spec.Pods, pod))
	})
	c.expectations.Lower(ds.Key, missed, 0)
	for _, failure := range c.worker.CallAll(deletes, func(i int) api.Request { return controller.DeletePod(ds, p.delete[i]) }) {
		c.expectations.Lower(ds.Key, 0, 1)
		if !errors.Is(failure, api.ErrNotFound) {
			err = failure
		}
	}
	return err
}

// newPod makes a pod that has neither a name nor a target yet. Its target takes the place of the
// template's node affinity.
func newPod(ds *api.DaemonSet, hash string) *api.Pod {
	pod := controller.NewPod(&ds.Meta, ds.PodTemplate(), labels.Set{api.RevisionLabel: hash, api.TemplateGenerationLabel: ds.TemplateGeneration()})
	if details := pod.Template.Details; details.Affinity != nil {
		details.Affinity = api.Copy(details.Affinity)
		details.Affinity.NodeAffinity = nil
	}
	return pod
}

// cleanupHistory holds the old revisions to the limit, but spares those that a pod has.
func (c *syncer) cleanupHistory(revisions history.History, latest *api.ControllerRevision) error {
	old := revisions.Without(func(r *api.ControllerRevision) bool { return r.Key == latest.Key })
	excess := len(old) - c.ds.Spec.HistoryLimit
	if excess <= 0 {
		return nil
	}
	err := c.readPods()
	if err != nil {
		return err
	}
	unused := old.Without(func(r *api.ControllerRevision) bool { return history.Uses(c.claimed, r.Labels[api.RevisionLabel]) })
	c.waited = len(unused) > 0
	return unused.DeleteOldest(c.worker, excess)
}

// updateStatus stands for updateDaemonSetStatus and storeDaemonSetStatus, which tries once
// more on a fresh read.
func (c *syncer) updateStatus(observed int64) error {
	err := c.readPods()
	if err != nil {
		return err
	}
	ds, status := c.ds, c.status()
	status.ObservedGeneration = observed
	write := func(base *api.DaemonSet) error {
		updated := api.Copy(base)
		updated.Status = status
		updated.Status.ObservedGeneration = max(observed, base.Status.ObservedGeneration)
		_, err := c.worker.Call(api.Update(updated))
		return err
	}
	if status != ds.Status {
		err = write(ds)
	}
	if err != nil {
		var live api.Object
		live, err = c.worker.Call(api.Get(ds.Key))
		if err == nil {
			err = write(api.As[*api.DaemonSet](live))
		}
	}
	if err == nil && status.Ready != status.Available {
		c.Queue.AddAfter(ds.Key, ds.Spec.MinReady)
	}
	return err
}

type planNote struct {
	key              *api.Key
	creates, deletes int
	purpose          string
}

func (n planNote) String() string {
	what := fmt.Sprintf("create %s and delete %d", annotate.Count(n.creates, "pod"), n.deletes)
	if n.deletes == 0 {
		what = "create " + annotate.Count(n.creates, "pod")
	} else if n.creates == 0 {
		what = "delete " + annotate.Count(n.deletes, "pod")
	}
	return "decides to " + what + " of " + n.key.Path + ", " + n.purpose
}
