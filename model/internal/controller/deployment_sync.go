package controller

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// deploymentSync is one sync of one Deployment: the requests around a rollout's
// arithmetic.
type deploymentSync struct {
	rollout
	controller *deploymentController
	worker     *worker
}

var errCollision = errors.New("the ReplicaSet's name is taken")

func (s *deploymentSync) run() error {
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
		if err = s.scale(); err == nil && s.d.Spec.Paused {
			s.old = read // as upstream, which may so delete one that it has just scaled up
			err = s.pruneHistory()
		} else if err == nil && s.isScalingEvent() {
			sim.Emit(s.controller.thread, sim.Kind(spec.ControllerIgnored), s.d.Key.Path,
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
func (s *deploymentSync) roll() error {
	if err := s.ensureNewSet(); err != nil || s.fresh == nil {
		return err
	}
	if scaled, err := s.reconcileNew(); scaled || err != nil {
		return err
	}
	expected := &s.controller.podsExpected
	afterWrite := s.controller.Config.DeploymentExpectations == spec.ExpectAfterWrite
	if afterWrite && !expected.satisfied(s.d.Key) {
		expected.heldBack(s.d.Key)
		return nil
	}
	removed, err := s.reconcileOld()
	if afterWrite && removed > 0 && err == nil {
		s.worker.step()
		expected.set(s.d.Key, 0, removed)
	}
	if removed > 0 || err != nil || !s.complete() {
		return err
	}
	return s.pruneHistory()
}

// recreate stands for rolloutRecreate.
func (s *deploymentSync) recreate() error {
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
func (s *deploymentSync) stillRuns(rs *api.ReplicaSet) bool {
	return rs.Status.Replicas > 0 ||
		slices.ContainsFunc(s.controller.podsOf(rs), func(pod *api.Pod) bool { return pod.Status.Phase != api.Failed })
}

// promote gives an existing ReplicaSet that matches the template the highest
// revision, as getNewReplicaSet does after a rollback.
func (s *deploymentSync) promote() error {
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

// NewReplicaSet makes the ReplicaSet, as yet unnamed, for one template of d.
func NewReplicaSet(d *api.Deployment, template *api.Template, revision, replicas int) (rs *api.ReplicaSet, name string) {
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
func (s *deploymentSync) ensureNewSet() error {
	if s.fresh != nil {
		return nil
	}
	c, key := s.controller, s.d.Key
	rs, name := NewReplicaSet(s.d, s.d.Spec.Template, s.nextRevision(), s.newSize())
	request := api.Generate(rs)
	switch c.Config.DeploymentExpectations {
	case spec.ExpectAfterWrite:
		if !c.setsExpected.satisfied(key) {
			c.setsExpected.heldBack(key)
			return nil
		}
		c.setsExpected.set(key, 1, 0)
	case spec.ExpectBeforeWrite:
		c.setsExpected.raise(key, 1, 0)
		c.podsExpected.raise(key, rs.Replicas, 0)
	case spec.ExpectNone:
		rs.Key = c.Client.Store().Key(spec.Ref{Kind: spec.KindReplicaSet, Namespace: key.Namespace, Name: name})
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
		c.setsExpected.lower(key, 1, 0)
		c.podsExpected.lower(key, rs.Replicas, 0)
	}
	return err
}

// resolveClash takes an existing ReplicaSet of the wanted name as the new one, if
// it is that, and otherwise counts a collision.
func (s *deploymentSync) resolveClash(key *api.Key) error {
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
func (s *deploymentSync) resize(rs *api.ReplicaSet, size int) (*api.ReplicaSet, error) {
	s.announce()
	beforeWrite := s.controller.Config.DeploymentExpectations == spec.ExpectBeforeWrite
	rs = api.Clone(s.controller.Client.Store(), rs)
	if beforeWrite {
		s.controller.podsExpected.raise(s.d.Key, max(size-rs.Replicas, 0), max(rs.Replicas-size, 0))
	}
	rs.Replicas, rs.Desired, rs.MaxReplicas = size, s.d.Spec.Replicas, s.d.Spec.Replicas+s.surge
	_, err := s.write(api.Update(rs))
	if err != nil && beforeWrite {
		s.controller.podsExpected.lower(s.d.Key, max(size-rs.Replicas, 0), max(rs.Replicas-size, 0))
	}
	return rs, err
}

// pruneHistory stands for cleanupDeployment.
func (s *deploymentSync) pruneHistory() error {
	if len(s.old) <= s.d.Spec.HistoryLimit {
		return nil
	}
	old := slices.DeleteFunc(slices.Clone(s.old), (*api.ReplicaSet).Deleting)
	slices.SortStableFunc(old, func(a, b *api.ReplicaSet) int { return cmp.Compare(a.Revision, b.Revision) })
	for _, rs := range old[:max(len(old)-s.d.Spec.HistoryLimit, 0)] {
		if rs.Replicas != 0 || rs.Status.Replicas != 0 || rs.Generation > rs.Status.ObservedGeneration {
			continue
		}
		if _, err := s.write(api.DeleteByName(rs)); err != nil && !errors.Is(err, api.ErrNotFound) {
			return err
		}
	}
	return nil
}

// updateStatus stands for syncRolloutStatus.
func (s *deploymentSync) updateStatus() error {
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
	d := api.Clone(s.controller.Client.Store(), s.d)
	d.Status = status
	_, err := s.write(api.Update(d))
	return err
}

func (s *deploymentSync) write(r api.Request) (api.Object, error) {
	r.Basis = s.d
	return s.worker.call(r)
}

// announce records the view on which the next write rests.
func (s *deploymentSync) announce() {
	sim.Emit(s.controller.thread, sim.Kind(spec.ControllerDecided), s.d.Key.Path,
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
