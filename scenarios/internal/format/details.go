package format

import (
	"cmp"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
)

// detailsForm is a template's details, with its containers taken apart.
type detailsForm struct {
	spec.Details  // without Containers
	main          spec.Container
	inits, extras []spec.Container
}

var blankDetails = detailsForm{main: spec.Container{Name: spec.MainContainer}}

func detailsFormOf(d spec.Details) detailsForm {
	f := blankDetails
	if i := spec.MainOf(d.Containers); i >= 0 {
		f.inits, f.main, f.extras = d.Containers[:i], d.Containers[i], d.Containers[i+1:]
	}
	f.Details, f.Containers = d, nil
	return f
}

func (f detailsForm) whole() spec.Details {
	f.Containers = slices.Concat(f.inits, []spec.Container{f.main}, f.extras)
	return f.Details
}

// checkContainers refuses two containers of one name.
func (r *reader) checkContainers(f objectForm, m codec.Record) {
	taken := map[string]bool{}
	for _, c := range f.details.whole().Containers {
		if taken[c.Name] {
			r.Fail(cmp.Or(m.Get("extraContainers"), m.At("initContainers")), "two containers are named %s", phrase.Quote(c.Name))
		}
		taken[c.Name] = true
	}
	for _, old := range f.history {
		r.checkContainers(old, codec.Record{Node: m.At("history")})
	}
}

// secondsValue is a whole number of seconds.
func secondsValue(least int) codec.Codec[time.Duration] {
	whole := codec.Whole(least, maxSeconds)
	return codec.Codec[time.Duration]{
		Schema: whole.Schema,
		Read: func(r *codec.Reader, n *yaml.Node) time.Duration {
			return time.Duration(whole.Read(r, n)) * time.Second
		},
		Write: func(d time.Duration) string { return whole.Write(int(d / time.Second)) },
	}
}

const maxSeconds = int(codec.MaxDuration / time.Second)

// wholeDuration is a duration that Kubernetes counts in seconds.
var wholeDuration = codec.Checked(codec.Duration, func(r *codec.Reader, n *yaml.Node, d time.Duration) time.Duration {
	if d%time.Second != 0 {
		r.Fail(n, "Kubernetes counts this in whole seconds")
	}
	return d
})

var probeFields = codec.Table[spec.Probe]{
	codec.Bind("initialDelaySeconds", "How long after the start it first runs", secondsValue(0), func(p *spec.Probe) *time.Duration { return &p.InitialDelay }),
	codec.Bind("periodSeconds", "How often it runs", secondsValue(1), func(p *spec.Probe) *time.Duration { return &p.Period }),
	codec.Bind("timeoutSeconds", "How long it may take", secondsValue(1), func(p *spec.Probe) *time.Duration { return &p.Timeout }),
	codec.Bind("successThreshold", "Passes in a row that make a success", codec.Ordinal, func(p *spec.Probe) *int { return &p.SuccessThreshold }),
	codec.Bind("failureThreshold", "Failures in a row that make a failure", codec.Ordinal, func(p *spec.Probe) *int { return &p.FailureThreshold }),
	codec.Bind("terminationGracePeriodSeconds", "The grace of a stop for failing it", secondsValue(1), func(p *spec.Probe) *time.Duration { return &p.Grace }),
	codec.Bind("exec", "Whether it runs a command, rather than making a connection", codec.Bool, func(p *spec.Probe) *bool { return &p.Exec }),
}

var (
	probeValue = codec.Optional(probeFields.Codec("a probe", spec.DefaultProbe))
	hookValue  = codec.Optional(codec.Mapped(wholeDuration,
		func(d time.Duration) spec.Hook { return spec.Hook{Sleep: d} }, func(h spec.Hook) time.Duration { return h.Sleep }))
)

// lastingFields are those of a container that lasts as long as its pod.
var lastingFields = codec.Table[spec.Container]{
	codec.Bind("startupProbe", "Must pass before the other probes run", probeValue, func(c *spec.Container) **spec.Probe { return &c.Startup }),
	codec.Bind("readinessProbe", "Must pass for the container to be ready", probeValue, func(c *spec.Container) **spec.Probe { return &c.Readiness }),
	codec.Bind("livenessProbe", "Stops the container if it fails", probeValue, func(c *spec.Container) **spec.Probe { return &c.Liveness }),
	codec.Bind("preStop", "How long a hook sleeps before the container is stopped", hookValue, func(c *spec.Container) **spec.Hook { return &c.PreStop }),
}

var containerFields = slices.Concat(codec.Table[spec.Container]{
	codec.Bind("name", "The container's name", codec.Text, func(c *spec.Container) *string { return &c.Name }).Needed(),
	codec.Bind("image", "Its image", codec.Image, func(c *spec.Container) *string { return &c.Image }).Needed(),
	codec.Bind("cpu", "Its part of the pod's CPU", codec.CPU, func(c *spec.Container) *int64 { return &c.Requests.MilliCPU }),
	codec.Bind("memory", "Its part of the pod's memory", codec.Memory, func(c *spec.Container) *int64 { return &c.Requests.Memory }),
}, lastingFields)

var sidecarField = codec.Bind("sidecar", "Whether it runs on beside the apps", codec.Mapped(codec.Bool,
	func(sidecar bool) spec.ContainerRole {
		if sidecar {
			return spec.SidecarContainer
		}
		return spec.InitContainer
	},
	func(role spec.ContainerRole) bool { return role == spec.SidecarContainer }),
	func(c *spec.Container) *spec.ContainerRole { return &c.Role })

var initContainerValue = codec.Checked(
	append(slices.Clip(containerFields), sidecarField).Codec("an init container", spec.Container{Role: spec.InitContainer}),
	func(r *codec.Reader, n *yaml.Node, c spec.Container) spec.Container {
		if c.Role == spec.InitContainer && (cmp.Or(c.Startup, c.Readiness, c.Liveness) != nil || c.PreStop != nil) {
			r.Fail(n, `an init container has probes or a hook only with "sidecar: true"`)
		}
		return c
	})

var detailFields = slices.Concat(
	lists.Map(codec.Within(lastingFields, func(f *objectForm) *spec.Container { return &f.details.main }),
		func(f codec.Field[objectForm]) objectField { return objectField{Field: f} }),
	objectTable{
		fixed("containerName", "The main container's name", codec.Text, func(f *objectForm) *string { return &f.details.main.Name }),
		fixed("initContainers", "Containers that start, in order, before the main one", codec.ListOf(initContainerValue),
			func(f *objectForm) *[]spec.Container { return &f.details.inits }),
		fixed("extraContainers", "Containers that run beside the main one", codec.ListOf(containerFields.Codec("a container", spec.Container{})),
			func(f *objectForm) *[]spec.Container { return &f.details.extras }),
		fixed("readinessGates", "Conditions that must also be true for the pod to be ready", codec.ListOf(codec.Text),
			func(f *objectForm) *[]string { return &f.details.ReadinessGates }),
		fixed("priorityClassName", "Makes the pod critical", codec.Keyword("class", spec.SystemClasses...),
			func(f *objectForm) *string { return &f.details.PriorityClass }),
		fixed("qosClass", "The quality of service, where the requests do not tell it",
			codec.Keyword("class", corev1.PodQOSGuaranteed, corev1.PodQOSBurstable, corev1.PodQOSBestEffort),
			func(f *objectForm) *corev1.PodQOSClass { return &f.details.QOSClass }),
		fixed("hostNetwork", "Whether the pod shares its node's network", codec.Bool, func(f *objectForm) *bool { return &f.details.HostNetwork }),
	}, schedulingFields)

var restartPolicyValue = codec.Keyword("restart policy", corev1.RestartPolicyAlways, corev1.RestartPolicyOnFailure, corev1.RestartPolicyNever)

// finishingFields are those of a pod that may come to an end: a bare one, or a Job's.
var finishingFields = objectTable{
	fixed("restartPolicy", "After which exits a container runs again", restartPolicyValue, func(f *objectForm) *corev1.RestartPolicy { return &f.details.RestartPolicy }),
	fixed("activeDeadline", "How long the pod may be on its node before it fails", wholeDuration, func(f *objectForm) *time.Duration { return &f.details.ActiveDeadline }),
}

// nodeNameField is a workload's. A bare pod has "node".
var nodeNameField = fixed("nodeName", "The node of every pod, which bypasses the scheduler", codec.Name, func(f *objectForm) *string { return &f.details.NodeName })
