package manifest

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/spec"
)

type jobStatus struct {
	StartTime  *metav1.Time           `json:"startTime"`
	Conditions []batchv1.JobCondition `json:"conditions"`
}

// generatedJobLabels are those that the API server adds to a Job's template.
var generatedJobLabels = []string{batchv1.ControllerUidLabel, batchv1.JobNameLabel, "controller-uid", "job-name"}

// JobSelector is the selector of every Job with this name.
func JobSelector(name string) labels.Selector {
	return labels.SelectorFromValidatedSet(labels.Set{batchv1.JobNameLabel: name})
}

func (c *conversion) job(o *kubeyaml.Fields[batchv1.JobSpec, jobStatus]) spec.Object {
	given := &o.Spec
	manual := ptr.Deref(given.ManualSelector, false)
	if !manual {
		maps.DeleteFunc(given.Template.Labels, func(key, _ string) bool { return slices.Contains(generatedJobLabels, key) })
	}
	j := spec.Job{
		Workload: spec.Workload{
			Namespace: o.Metadata.Namespace, Name: o.Metadata.Name, Selector: JobSelector(o.Metadata.Name),
			Template: c.workloadTemplate(&given.Template), Manifest: c.manifest,
		},
		Parallelism:           kubeyaml.Bounded(c.Object, "spec.parallelism", given.Parallelism, 1, spec.MaxClusterPods),
		BackoffLimit:          c.count("spec.backoffLimit", given.BackoffLimit, spec.DefaultBackoffLimit),
		ActiveDeadlineSeconds: int(secondsOf(c, "spec.activeDeadlineSeconds", given.ActiveDeadlineSeconds, 0).Seconds()),
		CompletionMode:        oneOf(c, "spec.completionMode", ptr.Deref(given.CompletionMode, ""), batchv1.NonIndexedCompletion, batchv1.IndexedCompletion),
		Suspend:               ptr.Deref(given.Suspend, false),
	}
	if given.Completions != nil || given.Parallelism == nil {
		j.Completions = new(c.count("spec.completions", given.Completions, 1))
	}
	if given.BackoffLimitPerIndex != nil && given.BackoffLimit == nil {
		j.BackoffLimit = math.MaxInt32
	}
	if given.PodReplacementPolicy != nil {
		j.PodReplacementPolicy = oneOf(c, "spec.podReplacementPolicy", *given.PodReplacementPolicy, batchv1.TerminatingOrFailed, batchv1.Failed)
	}
	var err error
	j.PodFailurePolicy, err = PodFailurePolicy(given.PodFailurePolicy)
	c.check("spec.podFailurePolicy", err)
	j.PodReplacementPolicy = cmp.Or(j.PodReplacementPolicy, ImpliedReplacement(j.PodFailurePolicy))
	if c.Sound() {
		field, err := CheckJob(j)
		c.check(jobPaths[field], err)
	}
	c.record.finished = slices.ContainsFunc(o.Status.Conditions, func(c batchv1.JobCondition) bool {
		return (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue
	})
	c.record.begun = o.Status.StartTime != nil
	c.needsReal("a Job's manualSelector", manual)
	c.needsReal("backoffLimitPerIndex", given.BackoffLimitPerIndex != nil)
	c.needsReal("successPolicy", given.SuccessPolicy != nil)
	c.needsReal("a Job's managedBy", given.ManagedBy != nil && *given.ManagedBy != batchv1.JobControllerName)
	c.Skip("ttlSecondsAfterFinished", given.TTLSecondsAfterFinished != nil)
	return j
}

// ImpliedReplacement is the replacement policy of a Job that gives none.
func ImpliedReplacement(failure *batchv1.PodFailurePolicy) batchv1.PodReplacementPolicy {
	if failure != nil {
		return batchv1.Failed
	}
	return batchv1.TerminatingOrFailed
}

// jobPaths says where a manifest has each field that CheckJob may blame.
var jobPaths = map[string]string{
	"restartPolicy": "spec.template.spec.restartPolicy", "completionMode": "spec.completionMode", "podReplacementPolicy": "spec.podReplacementPolicy",
}

// CheckJob stands for the rules of validateJobSpec that join two fields. It names the one at fault.
func CheckJob(j spec.Job) (field string, err error) {
	switch restart := j.Template.Detail().RestartPolicy; {
	case restart == "":
		return "restartPolicy", errors.New("the pods of a Job need the restartPolicy OnFailure or Never")
	case j.PodFailurePolicy != nil && restart != corev1.RestartPolicyNever:
		return "restartPolicy", errors.New("a podFailurePolicy needs the restartPolicy Never")
	case j.PodFailurePolicy != nil && j.PodReplacementPolicy != batchv1.Failed:
		return "podReplacementPolicy", errors.New("a podFailurePolicy needs the podReplacementPolicy Failed")
	case j.CompletionMode == batchv1.IndexedCompletion && j.Completions == nil:
		return "completionMode", errors.New("an indexed Job needs completions")
	}
	return "", nil
}

// PodFailurePolicy stands for validatePodFailurePolicy. It gives a copy with the defaults filled in.
func PodFailurePolicy(given *batchv1.PodFailurePolicy) (*batchv1.PodFailurePolicy, error) {
	policy := tidyCopy(given)
	if policy == nil {
		return nil, nil
	}
	for i := range policy.Rules {
		rule := &policy.Rules[i]
		known := respell(&rule.Action, batchv1.PodFailurePolicyActionFailJob, batchv1.PodFailurePolicyActionFailIndex,
			batchv1.PodFailurePolicyActionIgnore, batchv1.PodFailurePolicyActionCount)
		codes := rule.OnExitCodes
		switch {
		case !known || rule.Action == "":
			return nil, errors.New("a rule's action is FailJob, FailIndex, Ignore or Count")
		case (codes == nil) == (len(rule.OnPodConditions) == 0):
			return nil, errors.New("a rule has either onExitCodes or onPodConditions")
		case codes != nil:
			known = respell(&codes.Operator, batchv1.PodFailurePolicyOnExitCodesOpIn, batchv1.PodFailurePolicyOnExitCodesOpNotIn)
			if !known || codes.Operator == "" || len(codes.Values) == 0 {
				return nil, errors.New("onExitCodes needs values, and the operator In or NotIn")
			}
		}
		for k := range rule.OnPodConditions {
			pattern := &rule.OnPodConditions[k]
			pattern.Status = cmp.Or(pattern.Status, corev1.ConditionTrue)
		}
	}
	return policy, nil
}
