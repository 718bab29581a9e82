package rest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	"example.com/simrun/model/internal/apiserver/api"
)

// jobConditions is in the order in which a Job gains them.
var jobConditions = []struct {
	served batchv1.JobConditionType
	stored api.JobConditions
}{
	{batchv1.JobSuspended, api.JobSuspended},
	{batchv1.JobFailureTarget, api.JobFailureTarget},
	{batchv1.JobSuccessCriteriaMet, api.JobSuccessCriteriaMet},
	{batchv1.JobFailed, api.JobFailed},
	{batchv1.JobComplete, api.JobComplete},
}

func (s *Server) absorbJob(job *api.Job, in *batchv1.Job, was *api.Job) {
	job.Status = jobStatus(&in.Status, job)
	if in.Status.StartTime == nil {
		return
	}
	job.Status.Started = new(s.elapsedAt(*in.Status.StartTime))
	if was != nil && was.Status.Started != nil && (*job.Status.Started-*was.Status.Started).Abs() < time.Second {
		job.Status.Started = was.Status.Started
	}
}

// jobStatus is what the models know of a status, but for Started.
func jobStatus(from *batchv1.JobStatus, job *api.Job) api.JobStatus {
	status := api.JobStatus{
		Active: int(from.Active), Ready: int(ptr.Deref(from.Ready, 0)), Terminating: int(ptr.Deref(from.Terminating, 0)),
		Succeeded: int(from.Succeeded), Failed: int(from.Failed),
		CompletedIndexes: parseIndexes(from.CompletedIndexes, ptr.Deref(job.Spec.Completions, 0)),
	}
	if uncounted := from.UncountedTerminatedPods; uncounted != nil {
		status.UncountedSucceeded, status.UncountedFailed = mapped(uncounted.Succeeded, ParseUID), mapped(uncounted.Failed, ParseUID)
	}
	for _, known := range jobConditions {
		i := slices.IndexFunc(from.Conditions, func(c batchv1.JobCondition) bool { return c.Type == known.served })
		if i < 0 || from.Conditions[i].Status != corev1.ConditionTrue {
			continue
		}
		status.Conditions |= known.stored
		if known.stored != api.JobSuspended {
			status.Reason = from.Conditions[i].Reason
		}
	}
	return status
}

func (s *Server) reportJobStatus(to *batchv1.JobStatus, job *api.Job) {
	from, written := &job.Status, jobStatus(to, job)
	written.Started = from.Started
	if (to.StartTime == nil) == (from.Started == nil) && equality.Semantic.DeepEqual(written, *from) {
		return
	}
	*to = batchv1.JobStatus{
		Active: int32(from.Active), Ready: new(int32(from.Ready)), Terminating: new(int32(from.Terminating)),
		Succeeded: int32(from.Succeeded), Failed: int32(from.Failed), CompletedIndexes: formatIndexes(from.CompletedIndexes),
		UncountedTerminatedPods: &batchv1.UncountedTerminatedPods{Succeeded: mapped(from.UncountedSucceeded, UID), Failed: mapped(from.UncountedFailed, UID)},
	}
	at := s.timeAt(job.Created)
	if from.Started != nil {
		at = s.timeAt(*from.Started)
		to.StartTime = new(at)
	}
	if job.Finished() {
		at = s.timeAt(s.jobsFinished[job.UID])
	}
	if from.Conditions.Any(api.JobComplete) {
		to.CompletionTime = new(at)
	}
	for _, known := range jobConditions {
		c := batchv1.JobCondition{Type: known.served, Status: corev1.ConditionTrue, Reason: from.Reason, LastProbeTime: at, LastTransitionTime: at}
		if known.stored == api.JobSuspended {
			c.Reason = "JobSuspended"
		}
		if from.Conditions.Any(known.stored) {
			to.Conditions = append(to.Conditions, c)
		}
	}
}

// noteFinishedJob keeps the time that the modelled controller leaves out.
func (s *Server) noteFinishedJob(_ api.Author, change *api.Change) {
	was, job := api.As[*api.Job](change.Old), api.As[*api.Job](change.New)
	if was != nil && job != nil && job.Finished() && !was.Finished() {
		s.jobsFinished[job.UID] = change.At
	}
}

// parseIndexes reads text such as "1,3-5". Like upstream's parseIndexesFromString, it skips
// what is malformed, and what is not below completions.
func parseIndexes(text string, completions int) (indexes []int) {
	next := 0
	for interval := range strings.SplitSeq(text, ",") {
		from, to, _ := strings.Cut(interval, "-")
		first, err1 := strconv.Atoi(from)
		last, err2 := strconv.Atoi(cmp.Or(to, from))
		if err1 != nil || err2 != nil {
			continue
		}
		for i := max(first, next); i <= min(last, completions-1); i++ {
			indexes, next = append(indexes, i), i+1
		}
	}
	return indexes
}

// formatIndexes stands for orderedIntervals.String: only three or more in a row make a range.
func formatIndexes(indexes []int) string {
	var parts []string
	for len(indexes) > 0 {
		run := 1
		for run < len(indexes) && indexes[run] == indexes[0]+run {
			run++
		}
		part := strconv.Itoa(indexes[0])
		if run > 2 {
			part += "-" + strconv.Itoa(indexes[run-1])
		} else {
			run = 1
		}
		parts, indexes = append(parts, part), indexes[run:]
	}
	return strings.Join(parts, ",")
}

func mapped[A, B any](list []A, convert func(A) B) (converted []B) {
	for _, item := range list {
		converted = append(converted, convert(item))
	}
	return converted
}
