package deployment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// syncer stands for syncDeployment: the requests around a rollout's arithmetic. A
// rollback is the client's doing, as it is with kubectl.
type syncer struct {
	rollout    // of the sync under way
	controller *deploymentController
	worker     *controller.Worker
	claimed    []*api.ReplicaSet
	// cached is the Deployment as it was read. The rollout's may have a newer status.
	cached *api.Deployment
	// asked is the total of the ReplicaSets' sizes, before the sync resized any.
	asked int
}

func (s *syncer) Read(key *api.Key) controller.Next {
	c := s.controller
	s.d = api.As[*api.Deployment](c.deployments.Get(key))
	if s.d == nil {
		c.setsExpected.Clear(key)
		c.podsExpected.Clear(key)
		return controller.Done
	}
	if c.Config.DeploymentExpectations == spec.ExpectBeforeWrite {
		for _, e := range [...]*controller.Expectations{&c.setsExpected, &c.podsExpected} {
			if !e.Satisfied(key) {
				e.HeldBack(key)
				return controller.Done
			}
		}
		c.setsExpected.Set(key, 0, 0)
		c.podsExpected.Set(key, 0, 0)
	}
	return controller.AfterOthers
}

func (s *syncer) Act(*api.Key) (err error) {
	s.claimed, err = controller.Claim(s.worker, s.claimed[:0], s.d, &s.controller.sets, nil)
	if err != nil {
		return err
	}
	slices.SortFunc(s.claimed, s.controller.byStamp)
	s.rollout = newRollout(s.d, s.limits, s.claimed, s)
	s.cached, s.asked = s.d, s.total()
	return s.run()
}

func (s *syncer) run() error {
	if s.d.Deleting() {
		return s.updateStatus(s.calculateStatus())
	}
	err := s.checkPaused()
	if err == nil {
		err = s.findNewSet()
	}
	if err != nil {
		return err
	}
	switch {
	case s.d.Spec.Paused || s.isScalingEvent():
		return s.scaleOnly()
	case s.d.Spec.Strategy == spec.Recreate:
		err = s.recreate()
	default:
		err = s.roll()
	}
	if err != nil {
		return err
	}
	return s.syncRolloutStatus()
}

// scaleOnly stands for DeploymentController.sync.
func (s *syncer) scaleOnly() error {
	read := slices.Clone(s.old)
	err := s.scale()
	if err != nil {
		return err
	}
	status := s.calculateStatus()
	if s.d.Spec.Paused {
		s.old = read // as upstream, which may so delete one that it has just scaled up
		err = s.pruneHistory()
	} else if s.isScalingEvent() {
		s.ignore("sees a scaling event with nothing to resize, so it neither ends it nor goes on with the rollout")
	}
	if err != nil {
		return err
	}
	return s.updateStatus(status)
}

func (s *syncer) ignore(why sim.Text) {
	sim.Emit(s.controller.Thread, sim.Kind(spec.ControllerIgnored), s.d.Key.Path, why)
}

// roll stands for rolloutRolling.
func (s *syncer) roll() error {
	if err := s.ensureNewSet(); err != nil || s.fresh == nil {
		return err
	}
	if scaled, err := s.reconcileNew(); scaled || err != nil {
		return err
	}
	expected := &s.controller.podsExpected
	afterWrite := s.controller.Config.DeploymentExpectations == spec.ExpectAfterWrite
	if afterWrite && !expected.Satisfied(s.d.Key) {
		expected.HeldBack(s.d.Key)
		return nil
	}
	removed, err := s.reconcileOld()
	if err != nil && s.controller.Config.DeploymentConditions {
		// Upstream drops this error, and leaves the rest to the next event or the deadline.
		// A conflict has such an event on its way.
		if controller.IgnoreGone(err) != nil {
			s.ignore("drops the error of scaling down an old ReplicaSet, and does not try again")
		}
		return nil
	}
	if afterWrite && removed > 0 && err == nil {
		s.worker.Yield()
		expected.Set(s.d.Key, 0, removed)
	}
	if removed > 0 || err != nil || !s.complete() {
		return err
	}
	return s.pruneHistory()
}

// recreate stands for rolloutRecreate.
func (s *syncer) recreate() error {
	if removed, err := s.zeroOld(); removed || err != nil {
		return err
	}
	if slices.ContainsFunc(s.old, s.stillRuns) {
		return nil
	}
	if err := s.ensureNewSet(); err != nil || s.fresh == nil {
		return err
	}
	if err := s.resizeTo(&s.fresh, s.d.Spec.Replicas); err != nil || !s.complete() {
		return err
	}
	return s.pruneHistory()
}

// stillRuns stands for oldPodsRunning.
func (s *syncer) stillRuns(rs *api.ReplicaSet) bool {
	return rs.Status.Replicas > 0 ||
		slices.ContainsFunc(s.controller.podsOf(rs), func(pod *api.Pod) bool { return !pod.Status.Phase.Terminal() })
}

// resize stands for scaleReplicaSet. At 39f0edc it raised the expectation first,
// and meant to undo that if the write failed; but by then it had overwritten the
// old size, so the difference that it took back was zero.
func (s *syncer) resize(rs *api.ReplicaSet, size int) (*api.ReplicaSet, error) {
	s.announce()
	beforeWrite := s.controller.Config.DeploymentExpectations == spec.ExpectBeforeWrite
	rs = api.Copy(rs)
	if beforeWrite {
		s.controller.podsExpected.Raise(s.d.Key, max(size-rs.Replicas, 0), max(rs.Replicas-size, 0))
	}
	rs.Replicas, rs.Desired, rs.MaxReplicas = size, s.d.Spec.Replicas, s.d.Spec.Replicas+s.surge
	_, err := s.write(api.Update(rs))
	if err != nil && beforeWrite {
		s.controller.podsExpected.Lower(s.d.Key, max(size-rs.Replicas, 0), max(rs.Replicas-size, 0))
	}
	return rs, err
}

// pruneHistory stands for cleanupDeployment.
func (s *syncer) pruneHistory() error {
	if len(s.old) <= s.d.Spec.HistoryLimit {
		return nil
	}
	old := slices.DeleteFunc(slices.Clone(s.old), (*api.ReplicaSet).Deleting)
	slices.SortStableFunc(old, func(a, b *api.ReplicaSet) int { return cmp.Compare(a.Revision, b.Revision) })
	for _, rs := range old[:max(len(old)-s.d.Spec.HistoryLimit, 0)] {
		if rs.Replicas != 0 || rs.Status.Replicas != 0 || rs.Generation > rs.Status.ObservedGeneration {
			continue
		}
		if _, err := s.write(api.Delete(rs.Key, api.DeleteOptions{})); err != nil && !errors.Is(err, api.ErrNotFound) {
			return err
		}
	}
	return nil
}

func (s *syncer) write(r api.Request) (api.Object, error) {
	r.Basis = s.cached
	return s.worker.Call(r)
}

// announce records the view on which the next write rests.
func (s *syncer) announce() {
	sim.Emit(s.controller.Thread, sim.Kind(spec.ControllerDecided), s.d.Key.Path,
		rolloutNote{s.d.Key, s.d.Spec.Replicas, s.total(), s.available()})
}

type rolloutNote struct {
	key                        *api.Key
	replicas, total, available int
}

func (n rolloutNote) String() string {
	return fmt.Sprintf("sees ReplicaSets of %s that ask for %s and have %d available, against a spec of %d",
		n.key.Path, annotate.Count(n.total, "pod"), n.available, n.replicas)
}
