package job

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

// settle gives a Job its first pods. Their running time and its deadline count from 0s.
func settle(s controller.Settler, object api.Object, declared spec.Object) {
	job, placement, store := api.As[*api.Job](object), declared.(spec.Job).Placement, s.Host().Store()
	s.Seed(job)
	status, prototype := &job.Status, newPod(job, nil)
	if job.Spec.Suspend {
		status.Conditions = api.JobSuspended
	} else {
		status.Started = new(time.Duration)
	}
	status.Active = (&reading{job: job}).wanted()
	for i := range status.Active {
		pod := api.Copy(prototype)
		if job.Spec.Indexed {
			pod = indexedPod(store, job, i)
		} else {
			pod.Key = store.KeyUnder(job.Key, spec.KindPod)
		}
		if i < len(placement) {
			pod.Node = placement[i]
		}
		running := s.Run(pod)
		status.Ready += number(running)
	}
	s.Amended(job)
}
