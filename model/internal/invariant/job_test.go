package invariant

import (
	"testing"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

func TestJobRunsOnce(t *testing.T) {
	// play reads a script: a digit creates a pod with that index, and a letter has the
	// latest pod succeed, fail or be deleted.
	play := func(jobSpec api.JobSpec, script string) func(*world) {
		return func(w *world) {
			jobSpec.Template = w.pod("", nil).Template
			job := &api.Job{Meta: api.Meta{Key: w.Store.Key(spec.Ref{Kind: spec.KindJob, Namespace: spec.DefaultNamespace, Name: "j"})}, Spec: &jobSpec}
			w.create(user, job)
			var pod *api.Pod
			for _, move := range script {
				switch move {
				case 's':
					w.report(pod, api.PodStatus{Phase: api.Succeeded})
				case 'f':
					w.report(pod, api.PodStatus{Phase: api.Failed})
				case 'd':
					w.remove(user, pod)
				default:
					pod = w.pod("n", job)
					pod.Labels = labels.Set{api.CompletionIndexLabel: string(move)}
					w.create(api.Author{Name: spec.JobController}, pod)
				}
			}
		}
	}
	plain, queue := api.JobSpec{Completions: new(2), Parallelism: 2}, api.JobSpec{Parallelism: 2}
	indexed := api.JobSpec{Completions: new(3), Parallelism: 3, Indexed: true}
	judgeAll(t, spec.JobRunsOnce, []history{
		{"each completion has its pod", 0, play(plain, "0s0s")},
		{"a pod after the last completion", 1, play(plain, "0s0s0")},
		{"a pod beside the last that is needed", 1, play(plain, "0s00")},
		{"failures are replaced", 0, play(plain, "0f0f0s0f0")},
		{"a deleted pod is replaced, even if it exits well", 0, play(plain, "0s0ds0")},
		{"a work queue fills its parallelism", 0, play(queue, "0f00")},
		{"a work queue replaces no success", 1, play(queue, "00s0")},
		{"each index has its pod", 0, play(indexed, "0f0s12")},
		{"an index runs again", 1, play(indexed, "0s0")},
		{"an index runs twice at once", 1, play(indexed, "00")},
	})
}
