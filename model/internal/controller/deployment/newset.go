package deployment

import (
	"cmp"
	"errors"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var errCollision = errors.New("the ReplicaSet's name is taken")

// findNewSet stands for getNewReplicaSet where the ReplicaSet exists.
func (s *syncer) findNewSet() error {
	read := s.fresh
	err := s.promote()
	switch {
	case err != nil || read == nil || !s.controller.Config.DeploymentConditions:
		return err
	case s.fresh == read:
		status := s.d.Status
		status.Revision = read.Revision
		if status.Progress.Reason == "" {
			s.setProgress(&status, api.FoundNewReplicaSet)
		}
		return s.updateStatus(status)
	case s.d.Spec.Paused:
		return nil
	}
	// isScalingEvent has made that write, and the rest of the sync repeats it, in vain.
	s.fresh = read
	return s.promote()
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
	status := s.d.Status
	switch {
	case err == nil:
		s.fresh = rs
		s.setProgress(&status, api.NewReplicaSetCreated)
	case errors.Is(err, api.ErrExists):
		err = s.resolveClash(rs.Key)
	default:
		c.setsExpected.Lower(key, 1, 0)
		c.podsExpected.Lower(key, rs.Replicas, 0)
		if s.hasDeadline() {
			s.setProgress(&status, api.ReplicaSetCreateError)
			_ = s.writeStatus(status) // the sync is retried in any case
		}
	}
	if err != nil || !c.Config.DeploymentConditions {
		return err
	}
	s.asked, status.Revision = s.total(), rs.Revision
	return s.updateStatus(status)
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
