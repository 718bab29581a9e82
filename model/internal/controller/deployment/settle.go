package deployment

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

// settle gives a Deployment an empty ReplicaSet for each past revision, and a full
// one for its template.
func settle(s controller.Settler, object api.Object, declared spec.Object) {
	d, past, store := api.As[*api.Deployment](object), declared.(spec.Deployment), s.Host().Store()
	s.Seed(d)
	add := func(template *api.Template, revision, replicas int) *api.ReplicaSet {
		rs, name := newReplicaSet(d, template, revision, replicas)
		rs.Key = store.Key(spec.Ref{Kind: spec.KindReplicaSet, Namespace: d.Key.Namespace, Name: name})
		if store.Get(rs.Key) == nil {
			s.Settle(rs, spec.ReplicaSet{Workload: past.Workload})
		}
		return rs
	}
	for i, earlier := range past.History {
		if template := api.NewTemplate(earlier, d.Original); !template.SameRevision(d.Spec.Template) {
			add(template, i+1, 0)
		}
	}
	rs := add(d.Spec.Template, len(past.History)+1, d.Spec.Replicas)
	d.Status = api.DeploymentStatus{ReplicaStatus: rs.Status, Updated: rs.Replicas, Revision: rs.Revision}
	if !s.Host().Config.DeploymentConditions {
		return
	}
	d.Status.Unavailable = rs.Replicas - rs.Status.Available
	switch {
	case d.Spec.ProgressDeadline == api.NoProgressDeadline:
	case d.Spec.Paused:
		d.Status.Progress.Reason = api.DeploymentPaused
	case isComplete(d, d.Status):
		d.Status.Progress.Reason = api.NewReplicaSetAvailable
	default:
		d.Status.Progress.Reason = api.ReplicaSetUpdated
	}
}
