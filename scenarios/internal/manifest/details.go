package manifest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/spec"
)

// withDetails adds what a plain pod leaves unsaid to t, which has the pod's requests.
// path leads to pod, and ends in a dot.
func (c *conversion) withDetails(t spec.Template, path string, pod *corev1.PodSpec) spec.Template {
	d := spec.Details{
		Containers:    c.containers(path, pod),
		PriorityClass: pod.PriorityClassName,
		HostNetwork:   pod.HostNetwork,
	}
	policy := oneOf(c, path+"restartPolicy", pod.RestartPolicy, corev1.RestartPolicyAlways, corev1.RestartPolicyOnFailure, corev1.RestartPolicyNever)
	if policy != corev1.RestartPolicyAlways {
		d.RestartPolicy = policy
	}
	d.ActiveDeadline = secondsOf(c, path+"activeDeadlineSeconds", pod.ActiveDeadlineSeconds, 0)
	if !slices.Contains(spec.SystemClasses, d.PriorityClass) {
		d.PriorityClass = ""
	}
	if class := qosOf(pod); class != t.QOS() {
		d.QOSClass = class
	}
	for _, gate := range pod.ReadinessGates {
		d.ReadinessGates = append(d.ReadinessGates, string(gate.ConditionType))
	}
	for i, given := range pod.Tolerations {
		toleration, err := Toleration(given)
		c.check(fmt.Sprint(path, "tolerations.", i), err)
		d.Tolerations = append(d.Tolerations, toleration)
	}
	var err error
	d.Affinity, err = RequiredAffinity(pod.Affinity)
	c.check(path+"affinity", err)
	d.Spread, err = RequiredSpread(pod.TopologySpreadConstraints)
	c.check(path+"topologySpreadConstraints", err)
	return t.WithDetails(d)
}

// containers lists a pod's containers as [spec.Details] has them. The main one's image has been checked.
func (c *conversion) containers(path string, pod *corev1.PodSpec) (all []spec.Container) {
	for i := range pod.InitContainers {
		role := spec.InitContainer
		if kubeyaml.IsSidecar(&pod.InitContainers[i]) {
			role = spec.SidecarContainer
		}
		at := fmt.Sprint(path, "initContainers.", i)
		c.checkImage(at, pod.InitContainers[i].Image)
		all = append(all, c.container(at, &pod.InitContainers[i], role))
	}
	for i := range pod.Containers {
		at := fmt.Sprint(path, "containers.", i)
		if i > 0 {
			c.checkImage(at, pod.Containers[i].Image)
		}
		all = append(all, c.container(at, &pod.Containers[i], spec.AppContainer))
	}
	main := &all[len(pod.InitContainers)]
	main.Image, main.Requests = "", spec.Resources{}
	taken := map[string]bool{}
	for i := range all {
		name := cmp.Or(all[i].Name, spec.MainContainer)
		for taken[name] {
			name += fmt.Sprint("-", i)
		}
		all[i].Name, taken[name] = name, true
	}
	return all
}

func (c *conversion) checkImage(path, image string) {
	switch {
	case image == "":
		c.Flaw(path+".image", "this container has no image")
	case strings.Contains(image, "{{"):
		c.Flaw(path+".image", kubeyaml.Unrendered)
	case len(strings.Fields(image)) != 1:
		c.Flaw(path+".image", "an image's name has no spaces")
	}
}

func (c *conversion) container(path string, given *corev1.Container, role spec.ContainerRole) spec.Container {
	requests := given.Resources.Requests
	container := spec.Container{
		Name: given.Name, Role: role, Image: given.Image,
		Requests: spec.Resources{MilliCPU: requests.Cpu().MilliValue(), Memory: requests.Memory().Value()},
	}
	c.needsReal("a container's own restart rules", len(given.RestartPolicyRules) > 0 || given.RestartPolicy != nil && role != spec.SidecarContainer)
	c.needsReal("resizePolicy", slices.ContainsFunc(given.ResizePolicy, func(p corev1.ContainerResizePolicy) bool {
		return p.RestartPolicy == corev1.RestartContainer
	}))
	if role == spec.InitContainer {
		return container
	}
	container.Startup = c.probe(path+".startupProbe.", given.StartupProbe)
	container.Readiness = c.probe(path+".readinessProbe.", given.ReadinessProbe)
	container.Liveness = c.probe(path+".livenessProbe.", given.LivenessProbe)
	if hooks := given.Lifecycle; hooks != nil {
		c.needsReal("postStart", hooks.PostStart != nil)
		container.PreStop = c.hook(path+".lifecycle.preStop.", hooks.PreStop)
	}
	return container
}

func (c *conversion) probe(path string, given *corev1.Probe) *spec.Probe {
	if given == nil {
		return nil
	}
	usual := spec.DefaultProbe
	initialDelay := kubeyaml.Bounded(c.Object, path+"initialDelaySeconds", &given.InitialDelaySeconds, 0, maxManifestSeconds)
	return &spec.Probe{
		InitialDelay:     time.Duration(initialDelay) * time.Second,
		Period:           secondsOf(c, path+"periodSeconds", &given.PeriodSeconds, usual.Period),
		Timeout:          secondsOf(c, path+"timeoutSeconds", &given.TimeoutSeconds, usual.Timeout),
		SuccessThreshold: cmp.Or(c.count(path+"successThreshold", &given.SuccessThreshold, 0), usual.SuccessThreshold),
		FailureThreshold: cmp.Or(c.count(path+"failureThreshold", &given.FailureThreshold, 0), usual.FailureThreshold),
		Grace:            secondsOf(c, path+"terminationGracePeriodSeconds", given.TerminationGracePeriodSeconds, 0),
		Exec:             given.Exec != nil,
	}
}

// sleepCommand matches a call of sleep(1) in a hook's command.
var sleepCommand = regexp.MustCompile(`(?:^|[\s/;&|("'])sleep\s+([0-9]{1,6}(?:\.[0-9]+)?)([smh]?)(?:$|[\s;&|)"'])`)

func (c *conversion) hook(path string, given *corev1.LifecycleHandler) *spec.Hook {
	if given == nil {
		return nil
	}
	if given.Sleep != nil {
		return &spec.Hook{Sleep: secondsOf(c, path+"sleep.seconds", &given.Sleep.Seconds, 0)}
	}
	var sleep time.Duration
	if given.Exec != nil {
		for _, call := range sleepCommand.FindAllStringSubmatch(strings.Join(given.Exec.Command, " "), -1) {
			d, _ := time.ParseDuration(call[1] + cmp.Or(call[2], "s")) // the pattern admits only what parses
			sleep = min(sleep+d, maxManifestDuration)
		}
	}
	c.Skip("what a preStop hook does besides sleeping", sleep == 0)
	return &spec.Hook{Sleep: sleep.Round(time.Second)}
}

// qosOf stands for ComputePodQOS. The containers' requests have been defaulted to their limits.
func qosOf(pod *corev1.PodSpec) corev1.PodQOSClass {
	var all []corev1.ResourceRequirements
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		all = append(all, container.Resources)
	}
	if own := pod.Resources; own != nil && len(own.Requests)+len(own.Limits) > 0 {
		all = []corev1.ResourceRequirements{*own}
	}
	asks, guaranteed := false, true
	for _, r := range all {
		for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
			limit := r.Limits[name]
			request, given := r.Requests[name]
			asks = asks || !request.IsZero() || !limit.IsZero()
			guaranteed = guaranteed && !limit.IsZero() && (!given || request.Equal(limit))
		}
	}
	switch {
	case guaranteed:
		return corev1.PodQOSGuaranteed
	case asks:
		return corev1.PodQOSBurstable
	}
	return corev1.PodQOSBestEffort
}
