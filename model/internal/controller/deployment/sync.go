package deployment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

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
}

var errCollision = errors.New("the ReplicaSet's name is taken")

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
	s.claimed, err = controller.Claim(s.worker, s.claimed[:0], s.d, &s.controller.sets, func(*api.ReplicaSet) bool { return true })
	if err != nil {
		return err
	}
	slices.SortFunc(s.claimed, oldestFirst)
	s.rollout = newRollout(s.d, s.limits, s.claimed, s)
	return s.run()
}

func (s *syncer) run() error {
	if s.d.Deleting() {
		return s.updateStatus()
	}
	if err := s.promote(); err != nil {
		return err
	}
	var err error
	switch {
	case s.d.Spec.Paused || s.isScalingEvent():
		read := slices.Clone(s.old)
		err = s.scale()
		if err == nil && s.d.Spec.Paused {
			s.old = read // as upstream, which may so delete one that it has just scaled up
			err = s.pruneHistory()
		} else if err == nil && s.isScalingEvent() {
			sim.Emit(s.controller.Thread, sim.Kind(spec.ControllerIgnored), s.d.Key.Path,
				sim.Text("sees a scaling event with nothing to resize, so it neither ends it nor goes on with the rollout"))
		}
	case s.d.Spec.Strategy == spec.Recreate:
		err = s.recreate()
	default:
		err = s.roll()
	}
	if err != nil {
		return err
	}
	return s.updateStatus()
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

// promote gives an existing ReplicaSet that matches the template the highest
// revision, as getNewReplicaSet does after a rollback.
func (s *syncer) promote() error {
	if s.fresh == nil || (s.fresh.Revision >= s.nextRevision() && s.fresh.MinReady == s.d.Spec.MinReady) {
		return nil
	}
	rs := api.Copy(s.fresh)
	rs.Revision, rs.MinReady = max(rs.Revision, s.nextRevision()), s.d.Spec.MinReady
	if _, err := s.write(api.Update(rs)); err != nil {
		return err
	}
	s.fresh = rs
	return nil
}

// newReplicaSet makes the ReplicaSet, as yet unnamed, for one template of d.
func newReplicaSet(d *api.Deployment, template *api.Template, revision, replicas int) (rs *api.ReplicaSet, name string) {
	hash := template.RevisionName(d.Status.Collisions)
	template = template.ForRevision(hash)
	own, _ := labels.SelectorFromValidatedSet(labels.Set{api.HashLabel: hash}).Requirements()
	surge, _ := fenceposts(d.Spec)
	return &api.ReplicaSet{
		Meta:       api.Meta{Labels: template.Labels, Owners: d.AsController()},
		Replicated: api.Replicated{Replicas: replicas, Selector: d.Spec.Selector.Add(own...), Template: template, MinReady: d.Spec.MinReady},
		Revision:   revision, Desired: d.Spec.Replicas, MaxReplicas: d.Spec.Replicas + surge,
	}, d.Key.Name + "-" + hash
}

// ensureNewSet creates the ReplicaSet for the current template. Until #22138 its
// name was generated, so only an expectation kept a stale cache from making two.
func (s *syncer) ensureNewSet() error {
	if s.fresh != nil {
		return nil
	}
	c, key := s.controller, s.d.Key
	rs, name := newReplicaSet(s.d, s.d.Spec.Template, s.nextRevision(), s.newSize())
	request := api.Generate(spec.ReplicaSets, rs)
	switch c.Config.DeploymentExpectations {
	case spec.ExpectAfterWrite:
		if !c.setsExpected.Satisfied(key) {
			c.setsExpected.HeldBack(key)
			return nil
		}
		c.setsExpected.Set(key, 1, 0)
	case spec.ExpectBeforeWrite:
		c.setsExpected.Raise(key, 1, 0)
		c.podsExpected.Raise(key, rs.Replicas, 0)
	case spec.ExpectNone:
		rs.Key = c.Store().Key(spec.Ref{Kind: spec.KindReplicaSet, Namespace: key.Namespace, Name: name})
		request = api.Create(rs)
	}
	s.announce()
	_, err := s.write(request)
	switch {
	case err == nil:
		s.fresh = rs
	case errors.Is(err, api.ErrExists):
		return s.resolveClash(rs.Key)
	default:
		c.setsExpected.Lower(key, 1, 0)
		c.podsExpected.Lower(key, rs.Replicas, 0)
	}
	return err
}

// resolveClash takes an existing ReplicaSet of the wanted name as the new one, if
// it is that, and otherwise counts a collision.
func (s *syncer) resolveClash(key *api.Key) error {
	existing := api.As[*api.ReplicaSet](s.controller.setCache.Get(key))
	if existing == nil {
		return api.ErrNotFound
	}
	if existing.Controller().UID == s.d.UID && existing.Template.SameRevision(s.d.Spec.Template) {
		s.fresh = existing
		return nil
	}
	d := api.Copy(s.d)
	d.Status.Collisions++
	_, err := s.write(api.Update(d))
	return cmp.Or(err, errCollision)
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

// updateStatus stands for syncRolloutStatus.
func (s *syncer) updateStatus() error {
	status := api.DeploymentStatus{Revision: s.d.Status.Revision, Collisions: s.d.Status.Collisions}
	status.ObservedGeneration = s.d.Generation
	for rs := range s.all {
		status.Replicas += rs.Status.Replicas
		status.Ready += rs.Status.Ready
		status.Available += rs.Status.Available
	}
	if s.fresh != nil {
		status.Updated, status.Revision = s.fresh.Status.Replicas, s.fresh.Revision
	}
	if status == s.d.Status {
		return nil
	}
	d := api.Copy(s.d)
	d.Status = status
	_, err := s.write(api.Update(d))
	return err
}

func (s *syncer) write(r api.Request) (api.Object, error) {
	r.Basis = s.d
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
