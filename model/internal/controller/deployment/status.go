package deployment

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
)

// calculateStatus leaves the Progressing condition as it is.
func (s *syncer) calculateStatus() api.DeploymentStatus {
	was := s.d.Status
	status := api.DeploymentStatus{Revision: was.Revision, Collisions: was.Collisions, Progress: was.Progress}
	status.ObservedGeneration, status.Failing = s.d.Generation, was.Failing
	for rs := range s.all {
		status.Replicas += rs.Status.Replicas
		status.Ready += rs.Status.Ready
		status.Available += rs.Status.Available
		status.Terminating += rs.Status.Terminating
	}
	if s.fresh != nil {
		status.Updated = s.fresh.Status.Replicas
	}
	if s.controller.Config.DeploymentConditions {
		status.Unavailable = max(s.asked-status.Available, 0)
	} else if s.fresh != nil {
		status.Revision = s.fresh.Revision
	}
	return status
}

// updateStatus writes a status that differs.
func (s *syncer) updateStatus(status api.DeploymentStatus) error {
	if status == s.d.Status {
		return nil
	}
	return s.writeStatus(status)
}

// writeStatus has the sync go on with the new status and the old version, as upstream's
// does. So a second write in one sync meets a conflict.
func (s *syncer) writeStatus(status api.DeploymentStatus) error {
	same := status == s.d.Status
	s.d = api.Copy(s.d)
	s.d.Status = status
	request := api.Update(api.Copy(s.d))
	if same { // The server makes no new version, so nothing cuts a back-off short.
		request.Backend = api.BackendFunc(func(api.Author, *api.Request) (api.Object, error) { return nil, nil })
	}
	_, err := s.write(request)
	return err
}

func (s *syncer) hasDeadline() bool {
	return s.controller.Config.DeploymentConditions && s.d.Spec.ProgressDeadline != api.NoProgressDeadline
}

// setProgress stands for SetDeploymentCondition. The API keeps whole seconds.
func (s *syncer) setProgress(status *api.DeploymentStatus, reason api.ProgressReason) {
	if s.hasDeadline() && status.Progress.Reason != reason {
		status.Progress = api.Progress{Reason: reason, Updated: s.controller.Config.WholeSecond(s.worker.Thread, s.controller.now())}
	}
}

func (c *deploymentController) now() time.Duration { return c.Thread.Kernel().Elapsed() }

// checkPaused stands for checkPausedConditions.
func (s *syncer) checkPaused() error {
	status := s.d.Status
	switch reason := status.Progress.Reason; {
	case reason == api.ProgressDeadlineExceeded:
	case s.d.Spec.Paused:
		s.setProgress(&status, api.DeploymentPaused)
	case reason == api.DeploymentPaused:
		s.setProgress(&status, api.DeploymentResumed)
	}
	return s.updateStatus(status)
}

func (s *syncer) syncRolloutStatus() error {
	was, status := s.d.Status, s.calculateStatus()
	rolledOut := was.Progress.Reason == api.NewReplicaSetAvailable
	switch {
	case !s.hasDeadline():
		status.Progress = api.Progress{}
	case rolledOut && status.Replicas == status.Updated:
	case isComplete(s.d, status):
		s.setProgress(&status, api.NewReplicaSetAvailable)
	case progressed(was, status):
		status.Progress = api.Progress{}
		s.setProgress(&status, api.ReplicaSetUpdated)
	case !rolledOut && was.Progress.Reason != "" && was.Progress.Updated+s.d.Spec.ProgressDeadline < s.controller.now():
		s.setProgress(&status, api.ProgressDeadlineExceeded)
	}
	status.Failing = false
	for rs := range s.all {
		status.Failing = status.Failing || rs.Status.Failing
	}
	// With one ReplicaSet, rolled out, a further sync could find neither work nor a timeout.
	if status == was && (!rolledOut || s.fresh == nil || s.total() > s.fresh.Replicas) {
		s.controller.requeueStuck(s.d)
	}
	return s.updateStatus(status)
}

// progressed stands for DeploymentProgressing.
func progressed(was, is api.DeploymentStatus) bool {
	return is.Updated > was.Updated || is.Replicas-is.Updated < was.Replicas-was.Updated || is.Ready > was.Ready || is.Available > was.Available
}

// requeueStuck stands for requeueStuckDeployment. Past a deadline that cannot be exceeded,
// as it cannot once a Deployment has rolled out, upstream polls ten times a second.
// This does so once a second.
func (c *deploymentController) requeueStuck(d *api.Deployment) {
	progress := d.Status.Progress
	if progress.Reason == "" || progress.Reason == api.ProgressDeadlineExceeded || isComplete(d, d.Status) {
		return
	}
	left := progress.Updated + d.Spec.ProgressDeadline - c.now()
	c.Queue.AddAfter(d.Key, max(left, 0)+time.Second)
}
