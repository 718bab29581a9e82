package statefulset

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/controller/history"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// These stand for retry.DefaultRetry.
const (
	statusTries = 5
	statusPause = 10 * time.Millisecond
)

// largestBatch is MaxBatchSize.
const largestBatch = 500

// syncer stands for sync and UpdateStatefulSet.
type syncer struct {
	*statefulSetController
	worker *controller.Worker
	// set is what the sync under way has read.
	set *api.StatefulSet
}

func (c *syncer) Read(key *api.Key) controller.Next {
	c.set = api.As[*api.StatefulSet](c.sets.Get(key))
	if c.set == nil {
		return controller.Done
	}
	return controller.AfterOthers
}

func (c *syncer) Act(*api.Key) error {
	set := c.set
	revisions, err := history.Claim(c.worker, set, &c.revisions)
	if err != nil {
		return err
	}
	pods, err := controller.Claim(c.worker, nil, set, &c.pods, func(pod *api.Pod) bool { return set.Ordinal(pod.Key) >= 0 })
	if err != nil {
		return err
	}
	v := &view{set: set, now: c.Thread.Kernel().Elapsed()}
	if c.Config.StatefulMinReady {
		v.healthyAfter = set.Spec.MinReady
	}
	v.update, err = revisions.Latest(c.worker, c.Store(), &set.Meta, set.Spec.Template)
	if err != nil {
		return err
	}
	v.current = v.update
	if i := slices.IndexFunc(revisions, func(r *api.ControllerRevision) bool { return r.Key.Name == set.Status.CurrentRevision }); i >= 0 {
		v.current = revisions[i]
	}
	v.sort(pods)
	status := v.status(pods)
	if !set.Deleting() {
		err = c.managePods(v, &status)
	}
	statusErr := c.updateStatus(set, status)
	historyErr := c.truncateHistory(v, revisions, pods)
	err = cmp.Or(err, statusErr, historyErr)
	if err == nil && set.Spec.MinReady > 0 {
		c.awaitAvailability(v, &status, pods)
	}
	return err
}

// managePods repairs, scales down and updates, in that order.
func (c *syncer) managePods(v *view, status *api.StatefulSetStatus) error {
	places, proceed := v.toRepair()
	err := c.repair(v, places)
	if err != nil || !proceed {
		return err
	}
	surplus, proceed := v.toRemove()
	c.decide(len(surplus), "above or below its ordinals, which it deletes")
	err = c.inBatches(surplus, func(i int) api.Request { return controller.DeletePod(v.set, v.condemned[i]) })
	if err != nil || !proceed || v.set.Spec.Strategy == spec.OnDelete {
		return err
	}
	pick := v.toUpdateSingly
	if c.Config.StatefulMaxUnavailable {
		pick = v.toUpdateWithinBudget
	}
	outdated := pick()
	c.decide(len(outdated), "of an old revision that it may delete")
	for _, pod := range outdated {
		_, err = c.worker.Call(controller.DeletePod(v.set, pod))
		if failed(err) {
			return err
		}
		status.Current--
	}
	return nil
}

// failed is for a request about a pod. DeleteStatefulPod counts one that has gone as deleted.
func failed(err error) bool { return err != nil && !errors.Is(err, api.ErrNotFound) }

func (c *syncer) repair(v *view, places []int) error {
	c.decide(len(places), "missing or ended, and replaces what it can")
	return c.inBatches(places, func(i int) api.Request {
		if ended := v.replicas[i]; ended != nil {
			return controller.DeletePod(v.set, ended)
		}
		return controller.BasedOn(v.set, api.Create(newPod(c.Store(), v.set, v.revisionFor(i), i)))
	})
}

// inBatches stands for runForAll: a request for each of some places, which are in order. Its
// batches of 1, 2, 4 and so on count the places that need none too. It stops after a failure.
func (c *syncer) inBatches(places []int, request func(place int) api.Request) (err error) {
	for size, end := 1, 1; len(places) > 0 && err == nil; end += size {
		n, _ := slices.BinarySearch(places, end)
		for _, failure := range c.worker.CallAll(n, func(i int) api.Request { return request(places[i]) }) {
			if failed(failure) {
				err = failure
			}
		}
		places, size = places[n:], min(2*size, largestBatch)
	}
	return err
}

// newPod makes replica i from a revision.
func newPod(store *api.Store, set *api.StatefulSet, revision *api.ControllerRevision, i int) *api.Pod {
	ordinal := strconv.Itoa(set.Spec.FirstOrdinal + i)
	name := set.Key.Name + "-" + ordinal
	pod := controller.NewPod(&set.Meta, revision.Template, labels.Set{
		api.RevisionLabel: revision.Key.Name, appsv1.StatefulSetPodNameLabel: name, appsv1.PodIndexLabel: ordinal,
	})
	pod.Key = store.Key(spec.Ref{Kind: spec.KindPod, Namespace: set.Key.Namespace, Name: name})
	return pod
}

// updateStatus stands for completeUpdate and UpdateStatefulSetStatus, which answers a
// conflict with another look at the cache.
func (c *syncer) updateStatus(set *api.StatefulSet, status api.StatefulSetStatus) (err error) {
	if want := set.Spec.Replicas; status.Updated == want && status.Ready == want && status.Replicas == want {
		status.Current, status.CurrentRevision = status.Updated, status.UpdateRevision
	}
	if status == set.Status {
		return nil
	}
	for try := 1; ; try++ {
		updated := api.Copy(set)
		updated.Status = status
		_, err = c.worker.Call(api.Update(updated))
		if !errors.Is(err, api.ErrConflict) || try == statusTries {
			return err
		}
		set = cmp.Or(api.As[*api.StatefulSet](c.sets.Get(set.Key)), set)
		c.worker.Sleep(timing.Fixed(statusPause))
	}
}

// truncateHistory holds to the limit the revisions that nothing uses.
func (c *syncer) truncateHistory(v *view, revisions history.History, pods []*api.Pod) error {
	if len(revisions) <= v.set.Spec.HistoryLimit {
		return nil
	}
	unused := revisions.Without(func(r *api.ControllerRevision) bool {
		return r.Key == v.current.Key || r.Key == v.update.Key || history.Uses(pods, r.Key.Name)
	})
	return unused.DeleteOldest(c.worker, len(unused)-v.set.Spec.HistoryLimit)
}

// awaitAvailability stands for the end of syncStatefulSet. It used to wait the whole of
// minReadySeconds again, however long the pod had been ready.
func (c *syncer) awaitAvailability(v *view, status *api.StatefulSetStatus, pods []*api.Pod) {
	set := v.set
	if c.Config.LateAvailability != spec.LateNone {
		if status.Available != set.Spec.Replicas {
			c.Queue.AddAfter(set.Key, set.Spec.MinReady)
		}
		return
	}
	for _, pod := range pods {
		if pod.Status.Ready() && !pod.Available(set.Spec.MinReady, v.now) {
			c.Queue.AddAfter(set.Key, pod.Status.ReadySince+set.Spec.MinReady-c.Thread.Kernel().Elapsed()+time.Millisecond)
		}
	}
}

// decide tells the trace of the pods that a sync is about to act on, if there are any.
func (c *syncer) decide(pods int, which string) {
	if pods > 0 {
		sim.Emit(c.Thread, sim.Kind(spec.ControllerDecided), c.set.Key.Path, decisionNote{c.set.Key, pods, which})
	}
}

type decisionNote struct {
	key   *api.Key
	pods  int
	which string
}

func (n decisionNote) String() string {
	return "finds " + annotate.Count(n.pods, "pod") + " of " + n.key.Path + " " + n.which
}
