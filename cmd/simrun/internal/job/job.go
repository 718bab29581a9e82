// Package job writes the manifests that spread a search over a Kubernetes Indexed Job.
package job

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"
)

// MaxShards is the most completions that Kubernetes allows a Job with retries for each index.
const MaxShards = 100_000

const (
	folder  = "/etc/simrun"
	file    = "scenario.yaml"
	retries = 2
	nobody  = 65532

	// Each pod asks for ownMemory, and for childMemory for each run of the real engine
	// that it makes at once. Both are in MiB.
	ownMemory, childMemory = 256, 1024
	temporary              = "/tmp"
)

// Search is a search, and the way to spread it.
type Search struct {
	// Name defaults to one that differs between searches. Namespace may be empty.
	Name, Namespace string
	// Image has simrun as its entry point.
	Image string
	// Parallelism defaults to Shards, and CPUs, for each pod, to one.
	Shards, Parallelism, CPUs int
	// Scenario is the text of a file that needs no other, or nil.
	Scenario []byte
	// Flags are for `simrun explore`.
	Flags []string
	// Real says that they select the real engine.
	Real bool
}

// Manifests is the Job, after the ConfigMap that holds any scenario.
func (s Search) Manifests() ([]byte, error) {
	if s.Name == "" {
		s.Name = fmt.Sprintf("simrun-%.4x", sha256.Sum256(fmt.Appendf(nil, "%q %q %d %d %q", s.Scenario, s.Image, s.Shards, s.CPUs, s.Flags)))
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	out.WriteString(s.instructions())
	for _, object := range s.objects() {
		text, err := yaml.Marshal(object)
		if err != nil {
			return nil, err
		}
		out.WriteString("---\n")
		out.Write(bytes.TrimSuffix(text, []byte("status: {}\n")))
	}
	return out.Bytes(), nil
}

func (s Search) check() error {
	const rule = "must be lower-case letters, digits and hyphens, start and end with a letter or digit, and have at most"
	// Each pod's host name is the Job's name and its index.
	suffix := "-" + strconv.Itoa(s.Shards-1)
	switch {
	case len(s.Scenario) > corev1.MaxSecretSize:
		return fmt.Errorf("the scenario takes %d bytes, above the limit of 1 MiB for a ConfigMap", len(s.Scenario))
	case len(validation.IsDNS1123Label(s.Name))+len(validation.IsDNS1123Label(s.Name+suffix)) > 0:
		return fmt.Errorf("the name %q %s %d characters", s.Name, rule, validation.DNS1123LabelMaxLength-len(suffix))
	case s.Namespace != "" && len(validation.IsDNS1123Label(s.Namespace)) > 0:
		return fmt.Errorf("the namespace %q %s %d characters", s.Namespace, rule, validation.DNS1123LabelMaxLength)
	case s.Image == "" || strings.ContainsFunc(s.Image, func(c rune) bool { return c <= ' ' || c > '~' }):
		return fmt.Errorf("%q is not the name of an image", s.Image)
	}
	return nil
}

// instructions waits for the first condition, which a Job gains when it has succeeded or failed.
func (s Search) instructions() string {
	kubectl := "kubectl"
	if s.Namespace != "" {
		kubectl += " -n " + s.Namespace
	}
	return fmt.Sprintf(`# Give this to kubectl create -f, and then:
#   %[1]s wait --for=jsonpath='{.status.conditions[0].status}'=True --timeout=24h job/%[2]s
#   %[1]s logs -l %[3]s=%[2]s --tail=-1 | simrun merge -
`, kubectl, s.Name, batchv1.JobNameLabel)
}

func (s Search) objects() []metav1.Object {
	labels := map[string]string{"app.kubernetes.io/name": "simrun", "app.kubernetes.io/instance": s.Name}
	meta := metav1.ObjectMeta{Name: s.Name, Namespace: s.Namespace, Labels: labels}
	job := &batchv1.Job{
		TypeMeta: metav1.TypeMeta{APIVersion: "batch/v1", Kind: "Job"}, ObjectMeta: meta,
		Spec: batchv1.JobSpec{
			CompletionMode:       new(batchv1.IndexedCompletion),
			Completions:          new(int32(s.Shards)),
			Parallelism:          new(int32(cmp.Or(s.Parallelism, s.Shards))),
			BackoffLimitPerIndex: new(int32(retries)),
			PodFailurePolicy:     failurePolicy(),
			Template:             corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: s.pod()},
		},
	}
	if s.Scenario == nil {
		return []metav1.Object{job}
	}
	return []metav1.Object{&corev1.ConfigMap{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, ObjectMeta: meta,
		Immutable: new(true), Data: map[string]string{file: string(s.Scenario)},
	}, job}
}

// failurePolicy does not hold an eviction against a shard, nor retry one that met bad
// input or an internal error, as it would meet them again.
func failurePolicy() *batchv1.PodFailurePolicy {
	return &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{{
		Action:          batchv1.PodFailurePolicyActionIgnore,
		OnPodConditions: []batchv1.PodFailurePolicyOnPodConditionsPattern{{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue}},
	}, {
		Action:      batchv1.PodFailurePolicyActionFailIndex,
		OnExitCodes: &batchv1.PodFailurePolicyOnExitCodesRequirement{Operator: batchv1.PodFailurePolicyOnExitCodesOpIn, Values: []int32{2, 3}},
	}}}
}

func (s Search) pod() corev1.PodSpec {
	cpus := strconv.Itoa(cmp.Or(s.CPUs, 1))
	memory := ownMemory
	if s.Real {
		memory += childMemory * cmp.Or(s.CPUs, 1)
	}
	container := corev1.Container{
		Name: "simrun", Image: s.Image, Args: []string{"explore"},
		Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse(cpus), corev1.ResourceMemory: resource.MustParse(strconv.Itoa(memory) + "Mi"),
		}},
		SecurityContext: &corev1.SecurityContext{
			RunAsNonRoot: new(true), RunAsUser: new(int64(nobody)), ReadOnlyRootFilesystem: new(true), AllowPrivilegeEscalation: new(false),
			Capabilities:   &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
	}
	pod := corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, AutomountServiceAccountToken: new(false)}
	if s.Scenario != nil {
		source := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: s.Name}}
		pod.Volumes = []corev1.Volume{{Name: "scenario", VolumeSource: corev1.VolumeSource{ConfigMap: source}}}
		container.VolumeMounts = []corev1.VolumeMount{{Name: "scenario", MountPath: folder, ReadOnly: true}}
		container.Args = append(container.Args, path.Join(folder, file))
	}
	if s.Real {
		pod.Volumes = append(pod.Volumes, corev1.Volume{Name: "tmp", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}})
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: "tmp", MountPath: temporary})
	}
	for _, flag := range s.Flags {
		container.Args = append(container.Args, strings.ReplaceAll(flag, "$", "$$")) // or the kubelet would expand it
	}
	container.Args = append(container.Args, "--jobs", cpus, "--shard", fmt.Sprintf("$(JOB_COMPLETION_INDEX)/%d", s.Shards), "--exit-zero")
	pod.Containers = []corev1.Container{container}
	return pod
}
