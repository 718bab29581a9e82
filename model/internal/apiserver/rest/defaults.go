package rest

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// setDefaults stands for the SetDefaults functions of k8s.io/kubernetes, which
// cannot be imported. They matter because an operator that compares what it wants
// with what it reads sees them as a difference.
func setDefaults(object runtime.Object) {
	switch o := object.(type) {
	case *corev1.Pod:
		defaultPodSpec(&o.Spec)
		defaultPod(&o.Spec)
	case *corev1.ReplicationController:
		defaultController(o)
	case *appsv1.ReplicaSet:
		fill(&o.Spec.Replicas, new(int32(1)))
		defaultPodSpec(&o.Spec.Template.Spec)
	case *appsv1.Deployment:
		defaultDeployment(&o.Spec)
	case *appsv1.StatefulSet:
		defaultStatefulSet(&o.Spec)
	case *appsv1.DaemonSet:
		defaultDaemonSet(&o.Spec)
	case *batchv1.Job:
		defaultJob(o)
	case *batchv1.CronJob:
		defaultCronJob(&o.Spec)
	case *corev1.Service:
		defaultService(&o.Spec)
		for i, ingress := range o.Status.LoadBalancer.Ingress {
			if ingress.IP != "" && o.Spec.Type == corev1.ServiceTypeLoadBalancer {
				fill(&o.Status.LoadBalancer.Ingress[i].IPMode, new(corev1.LoadBalancerIPModeVIP))
			}
		}
	case *corev1.Secret:
		defaultSecret(o)
	case *corev1.PersistentVolumeClaim:
		defaultClaim(o)
	case *corev1.Namespace:
		metav1.SetMetaDataLabel(&o.ObjectMeta, corev1.LabelMetadataName, o.Name)
	}
}

// fill sets a field that is unset.
func fill[T comparable](field *T, value T) { *field = cmp.Or(*field, value) }

func defaultController(rc *corev1.ReplicationController) {
	fill(&rc.Spec.Replicas, new(int32(1)))
	if template := rc.Spec.Template; template != nil {
		defaultPodSpec(&template.Spec)
		if len(rc.Spec.Selector) == 0 {
			rc.Spec.Selector = template.Labels
		}
		if len(rc.Labels) == 0 {
			rc.Labels = template.Labels
		}
	}
}

func defaultDeployment(d *appsv1.DeploymentSpec) {
	fill(&d.Replicas, new(int32(1)))
	fill(&d.RevisionHistoryLimit, new(int32(10)))
	fill(&d.ProgressDeadlineSeconds, new(int32(600)))
	if fill(&d.Strategy.Type, appsv1.RollingUpdateDeploymentStrategyType); d.Strategy.Type == appsv1.RollingUpdateDeploymentStrategyType {
		fill(&d.Strategy.RollingUpdate, &appsv1.RollingUpdateDeployment{})
		fill(&d.Strategy.RollingUpdate.MaxSurge, new(intstr.FromString("25%")))
		fill(&d.Strategy.RollingUpdate.MaxUnavailable, new(intstr.FromString("25%")))
	}
	defaultPodSpec(&d.Template.Spec)
}

func defaultStatefulSet(s *appsv1.StatefulSetSpec) {
	fill(&s.Replicas, new(int32(1)))
	fill(&s.RevisionHistoryLimit, new(int32(10)))
	fill(&s.PodManagementPolicy, appsv1.OrderedReadyPodManagement)
	if s.UpdateStrategy.Type == "" {
		s.UpdateStrategy.Type = appsv1.RollingUpdateStatefulSetStrategyType
		fill(&s.UpdateStrategy.RollingUpdate, &appsv1.RollingUpdateStatefulSetStrategy{})
	}
	if rolling := s.UpdateStrategy.RollingUpdate; rolling != nil {
		fill(&rolling.Partition, new(int32(0)))
	}
	fill(&s.PersistentVolumeClaimRetentionPolicy, &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{})
	fill(&s.PersistentVolumeClaimRetentionPolicy.WhenDeleted, appsv1.RetainPersistentVolumeClaimRetentionPolicyType)
	fill(&s.PersistentVolumeClaimRetentionPolicy.WhenScaled, appsv1.RetainPersistentVolumeClaimRetentionPolicyType)
	for i := range s.VolumeClaimTemplates {
		s.VolumeClaimTemplates[i].TypeMeta = metaType("PersistentVolumeClaim")
		defaultClaim(&s.VolumeClaimTemplates[i])
	}
	defaultPodSpec(&s.Template.Spec)
}

func defaultDaemonSet(d *appsv1.DaemonSetSpec) {
	fill(&d.RevisionHistoryLimit, new(int32(10)))
	if fill(&d.UpdateStrategy.Type, appsv1.RollingUpdateDaemonSetStrategyType); d.UpdateStrategy.Type == appsv1.RollingUpdateDaemonSetStrategyType {
		fill(&d.UpdateStrategy.RollingUpdate, &appsv1.RollingUpdateDaemonSet{})
		fill(&d.UpdateStrategy.RollingUpdate.MaxSurge, new(intstr.FromInt32(0)))
		fill(&d.UpdateStrategy.RollingUpdate.MaxUnavailable, new(intstr.FromInt32(1)))
	}
	defaultPodSpec(&d.Template.Spec)
}

func defaultJob(job *batchv1.Job) {
	j := &job.Spec
	if j.Parallelism == nil {
		fill(&j.Completions, new(int32(1)))
	}
	fill(&j.Parallelism, new(int32(1)))
	fill(&j.BackoffLimit, new(int32(6)))
	fill(&j.CompletionMode, new(batchv1.NonIndexedCompletion))
	fill(&j.Suspend, new(false))
	fill(&j.ManualSelector, new(false))
	fill(&j.PodReplacementPolicy, new(batchv1.TerminatingOrFailed))
	if len(job.Labels) == 0 {
		job.Labels = j.Template.Labels
	}
	defaultPodSpec(&j.Template.Spec)
}

func defaultCronJob(c *batchv1.CronJobSpec) {
	fill(&c.ConcurrencyPolicy, batchv1.AllowConcurrent)
	fill(&c.Suspend, new(false))
	fill(&c.SuccessfulJobsHistoryLimit, new(int32(3)))
	fill(&c.FailedJobsHistoryLimit, new(int32(1)))
	defaultPodSpec(&c.JobTemplate.Spec.Template.Spec)
}

func defaultSecret(secret *corev1.Secret) {
	fill(&secret.Type, corev1.SecretTypeOpaque)
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}
	for name, text := range secret.StringData { //maporder:ok fills a map
		secret.Data[name] = []byte(text)
	}
	secret.StringData = nil
}

func defaultClaim(claim *corev1.PersistentVolumeClaim) {
	fill(&claim.Spec.VolumeMode, new(corev1.PersistentVolumeFilesystem))
	fill(&claim.Status.Phase, corev1.ClaimPending)
}

// defaultPod sets what a pod gets and a template does not.
func defaultPod(pod *corev1.PodSpec) {
	fill(&pod.EnableServiceLinks, new(true))
	for _, c := range containersOf(pod) {
		for name, limit := range c.Resources.Limits { //maporder:ok fills a map
			if c.Resources.Requests == nil {
				c.Resources.Requests = corev1.ResourceList{}
			}
			if _, ok := c.Resources.Requests[name]; !ok {
				c.Resources.Requests[name] = limit
			}
		}
	}
}

func defaultPodSpec(pod *corev1.PodSpec) {
	fill(&pod.DNSPolicy, corev1.DNSClusterFirst)
	fill(&pod.RestartPolicy, corev1.RestartPolicyAlways)
	fill(&pod.SchedulerName, corev1.DefaultSchedulerName)
	fill(&pod.SecurityContext, &corev1.PodSecurityContext{})
	fill(&pod.TerminationGracePeriodSeconds, new(int64(corev1.DefaultTerminationGracePeriodSeconds)))
	fill(&pod.ServiceAccountName, pod.DeprecatedServiceAccount)
	pod.DeprecatedServiceAccount = pod.ServiceAccountName
	for _, c := range containersOf(pod) {
		defaultContainer(c)
	}
	for i := range pod.Volumes {
		defaultVolume(&pod.Volumes[i].VolumeSource)
	}
}

func containersOf(pod *corev1.PodSpec) (all []*corev1.Container) {
	for _, list := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

func defaultContainer(c *corev1.Container) {
	name, _, pinned := strings.Cut(c.Image[strings.LastIndex(c.Image, "/")+1:], "@")
	if _, tag, _ := strings.Cut(name, ":"); tag == "latest" || (tag == "" && name != "" && !pinned) {
		fill(&c.ImagePullPolicy, corev1.PullAlways)
	}
	fill(&c.ImagePullPolicy, corev1.PullIfNotPresent)
	fill(&c.TerminationMessagePath, corev1.TerminationMessagePathDefault)
	fill(&c.TerminationMessagePolicy, corev1.TerminationMessageReadFile)
	for i := range c.Ports {
		fill(&c.Ports[i].Protocol, corev1.ProtocolTCP)
	}
	for _, variable := range c.Env {
		if from := variable.ValueFrom; from != nil && from.FieldRef != nil {
			fill(&from.FieldRef.APIVersion, "v1")
		}
	}
	for _, probe := range slices.DeleteFunc([]*corev1.Probe{c.LivenessProbe, c.ReadinessProbe, c.StartupProbe}, func(p *corev1.Probe) bool { return p == nil }) {
		fill(&probe.TimeoutSeconds, 1)
		fill(&probe.PeriodSeconds, 10)
		fill(&probe.SuccessThreshold, 1)
		fill(&probe.FailureThreshold, 3)
		if get := probe.HTTPGet; get != nil {
			fill(&get.Path, "/")
			fill(&get.Scheme, corev1.URISchemeHTTP)
		}
	}
}

func defaultVolume(v *corev1.VolumeSource) {
	mode := new(corev1.SecretVolumeSourceDefaultMode)
	switch {
	case *v == corev1.VolumeSource{}:
		v.EmptyDir = &corev1.EmptyDirVolumeSource{}
	case v.Secret != nil:
		fill(&v.Secret.DefaultMode, mode)
	case v.ConfigMap != nil:
		fill(&v.ConfigMap.DefaultMode, mode)
	case v.DownwardAPI != nil:
		fill(&v.DownwardAPI.DefaultMode, mode)
	case v.Projected != nil:
		fill(&v.Projected.DefaultMode, mode)
	case v.HostPath != nil:
		fill(&v.HostPath.Type, new(corev1.HostPathUnset))
	}
}
