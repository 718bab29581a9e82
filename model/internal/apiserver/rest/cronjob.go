package rest

import (
	batchv1 "k8s.io/api/batch/v1"

	"example.com/simrun/internal/poddefaults"
)

var cronJobKind = traits{
	generations: true, inert: true,
	rules: rulesOf[*batchv1.CronJob]{defaults: func(job *batchv1.CronJob) { defaultCronJob(&job.Spec) }},
}

func defaultCronJob(c *batchv1.CronJobSpec) {
	fill(&c.ConcurrencyPolicy, batchv1.AllowConcurrent)
	fill(&c.Suspend, new(false))
	fill(&c.SuccessfulJobsHistoryLimit, new(int32(3)))
	fill(&c.FailedJobsHistoryLimit, new(int32(1)))
	poddefaults.SetTemplate(&c.JobTemplate.Spec.Template.Spec)
}
