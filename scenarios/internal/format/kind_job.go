package format

import (
	"cmp"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/manifest"
	"example.com/simrun/scenarios/internal/spec"
)

var jobKind = describe(kindForm{
	kind: spec.KindJob, resource: spec.Jobs, spellings: []string{"job.batch", "jobs.batch"},
	phrase: "a job", list: "jobs", workload: true, patchable: true,
	fields: jobFields, wants: slices.Concat(workloadWants, jobStateWants), build: buildJob, checkSet: checkJobSet,
	flatten: flattening(flattenJob),
})

// jobForm is a Job's own fields.
type jobForm struct {
	// parallelism and completions are notGiven, and replacement is empty, where they follow from the rest.
	parallelism, completions int
	replacement              batchv1.PodReplacementPolicy
	backoffLimit, deadline   int
	mode                     batchv1.CompletionMode
	failure                  *batchv1.PodFailurePolicy
	suspend                  bool
	// once says that the completions are 1 though not given, whatever a set step makes of the parallelism.
	once bool
}

const notGiven = -1

var blankJob = jobForm{parallelism: notGiven, completions: notGiven, backoffLimit: spec.DefaultBackoffLimit, mode: batchv1.NonIndexedCompletion}

// schedulingDirectives are the parts of a Job's template that can change, and only while it is suspended.
var schedulingDirectives = []string{"nodeSelector", "tolerations"}

var jobFields = slices.Concat(objectTable{namespaceField},
	slices.Concat(templateFields, finishingFields, objectTable{nodeNameField, labelsField}).fixedBut(schedulingDirectives...),
	objectTable{
		settable[spec.SetCompletions]("completions", "How many pods must succeed", codec.Count, func(f *objectForm) *int { return &f.job.completions }),
		settable[spec.SetParallelism]("parallelism", "How many pods run at once", codec.Whole(0, spec.MaxClusterPods), func(f *objectForm) *int { return &f.job.parallelism }),
		fixed("completionMode", "Whether each pod has an index", codec.Keyword("mode", batchv1.NonIndexedCompletion, batchv1.IndexedCompletion),
			func(f *objectForm) *batchv1.CompletionMode { return &f.job.mode }),
		settable[spec.SetBackoffLimit]("backoffLimit", "How many failures it bears", codec.Count, func(f *objectForm) *int { return &f.job.backoffLimit }),
		settable[spec.SetActiveDeadlineSeconds]("activeDeadlineSeconds", "How long it may be active before it fails", codec.Whole(1, maxSeconds),
			func(f *objectForm) *int { return &f.job.deadline }),
		settable[spec.SetPodReplacementPolicy]("podReplacementPolicy", "When a terminating pod is replaced", codec.Keyword("policy", batchv1.TerminatingOrFailed, batchv1.Failed),
			func(f *objectForm) *batchv1.PodReplacementPolicy { return &f.job.replacement }),
		fixed("podFailurePolicy", "What each kind of failure means, as in a manifest",
			obeying(codec.Optional(kubeyaml.Part[batchv1.PodFailurePolicy]("a failure policy")), manifest.PodFailurePolicy),
			func(f *objectForm) **batchv1.PodFailurePolicy { return &f.job.failure }),
		settable[spec.SetSuspend]("suspend", "Stops its pods, and makes no more", codec.Bool, func(f *objectForm) *bool { return &f.job.suspend }),
	})

// asJob fills in the defaults.
func (f objectForm) asJob() spec.Job {
	f.details.RestartPolicy = cmp.Or(f.details.RestartPolicy, corev1.RestartPolicyNever)
	j := spec.Job{
		Workload:    spec.Workload{Namespace: f.namespace, Name: f.name, Selector: manifest.JobSelector(f.name), Template: f.podTemplate(f.impliedLabels())},
		Parallelism: f.job.parallelism, BackoffLimit: f.job.backoffLimit, ActiveDeadlineSeconds: f.job.deadline, CompletionMode: f.job.mode,
		PodReplacementPolicy: cmp.Or(f.job.replacement, manifest.ImpliedReplacement(f.job.failure)), Suspend: f.job.suspend, PodFailurePolicy: f.job.failure,
	}
	if j.Parallelism == notGiven {
		j.Parallelism, f.job.once = 1, true
	}
	if f.job.once {
		j.Completions = new(1)
	}
	if f.job.completions != notGiven {
		j.Completions = new(f.job.completions)
	}
	return j
}

func buildJob(r *reader, f objectForm, m codec.Record) []spec.Object {
	j := f.asJob()
	field, err := manifest.CheckJob(j)
	r.Check(m.At(field), err)
	return []spec.Object{j}
}

// checkJobSet stands for ValidateJobSpecUpdate.
func checkJobSet(r *reader, before, after objectForm, m codec.Record) {
	if !before.whole() {
		return
	}
	for _, field := range schedulingDirectives {
		if m.Get(field) != nil && !before.job.suspend {
			r.Fail(m.At(field), "a Job's %s can change only while it is suspended", field)
		}
	}
	was, is := before.asJob(), after.asJob()
	elastic := is.CompletionMode == batchv1.IndexedCompletion && after.job.completions == is.Parallelism
	if m.Get("completions") != nil && !ptr.Equal(was.Completions, is.Completions) && !elastic {
		r.Fail(m.At("completions"), "completions can change only in an indexed Job, and only to equal its parallelism")
	}
	if m.Get("podReplacementPolicy") != nil {
		_, err := manifest.CheckJob(is)
		r.Check(m.At("podReplacementPolicy"), err)
	}
}

func flattenJob(j spec.Job, f *objectForm) {
	f.setTemplate(j.Template)
	f.setLabels(j.Template.Labels, f.impliedLabels())
	if f.details.RestartPolicy == corev1.RestartPolicyNever {
		f.details.RestartPolicy = ""
	}
	f.job = jobForm{
		parallelism: j.Parallelism, completions: ptr.Deref(j.Completions, notGiven), backoffLimit: j.BackoffLimit, deadline: j.ActiveDeadlineSeconds,
		mode: j.CompletionMode, failure: j.PodFailurePolicy, suspend: j.Suspend,
	}
	if j.PodReplacementPolicy != manifest.ImpliedReplacement(j.PodFailurePolicy) {
		f.job.replacement = j.PodReplacementPolicy
	}
	if j.Parallelism == 1 && j.Completions != nil {
		f.job.parallelism = notGiven
		if *j.Completions == 1 {
			f.job.completions, f.job.once = notGiven, true
		}
	}
}
