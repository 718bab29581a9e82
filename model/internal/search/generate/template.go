package generate

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/simrun/scenarios/spec"
)

// The images that behave otherwise than the settings say.
const (
	// brokenImage never becomes ready.
	brokenImage = "broken"
	lateImage   = "late"
	// stubbornImage outlasts the default grace period.
	stubbornImage = "stubborn"
	taskImage     = "task"
	failingImage  = "failing"
)

var images = []spec.Image{
	{Name: brokenImage, Overrides: setting("podReady", "never")},
	{Name: lateImage, Overrides: setting("podReady", "15s")},
	{Name: stubbornImage, Overrides: setting("podStop", "45s")},
	{Name: taskImage, Exits: &spec.Timing{Min: 20 * time.Second, Max: 20 * time.Second}},
	{Name: failingImage, Exits: &spec.Timing{Min: 15 * time.Second, Max: 15 * time.Second}, ExitCode: 1},
}

func setting(key, value string) []spec.Override {
	override, err := spec.ParseOverride(key, value)
	if err != nil {
		panic(err)
	}
	return []spec.Override{override}
}

// image draws one of some images, and has the scenario describe it.
func (g *generator) image(names ...string) string {
	name := pick(g, names)
	named := func(i spec.Image) bool { return i.Name == name }
	if i := slices.IndexFunc(images, named); i >= 0 && !slices.ContainsFunc(g.scenario.Images, named) {
		g.scenario.Images = append(slices.Clip(g.scenario.Images), images[i])
	}
	return name
}

// server draws the image of a container that is meant to run on. One of the start must
// become ready, or the cluster would not be settled.
func (g *generator) server() string {
	if !g.begun() {
		return g.image("v1", "v1", stubbornImage, lateImage)
	}
	return g.image("v2", "v3", "v1", stubbornImage, lateImage, brokenImage, failingImage)
}

// begun reports whether the cluster of the start is complete.
func (g *generator) begun() bool { return g.foci != nil }

// template gives a plain template some of what a kubelet acts on.
func (g *generator) template(t spec.Template) spec.Template {
	t.Image, t.Grace = g.server(), pick(g, seconds(30, 30, 30, 5, 60))
	var d spec.Details
	if g.oneIn(5) {
		d.Containers = append(d.Containers, spec.Container{Name: "init", Role: spec.InitContainer, Image: g.image("v1", lateImage)})
	}
	if g.oneIn(6) {
		d.Containers = append(d.Containers, g.container(spec.Container{Name: "sidecar", Role: spec.SidecarContainer, Image: g.image("v1", stubbornImage)}))
	}
	d.Containers = append(d.Containers, g.container(spec.Container{Name: spec.MainContainer}))
	if g.oneIn(6) {
		d.Containers = append(d.Containers, g.container(spec.Container{Name: "second", Image: g.server()}))
	}
	return t.WithDetails(d)
}

func (g *generator) container(c spec.Container) spec.Container {
	c.Readiness, c.Liveness, c.Startup = g.probe(3, 3), g.probe(5, 3), g.probe(8, 6)
	if g.oneIn(5) {
		c.PreStop = &spec.Hook{Sleep: pick(g, seconds(5, 3, 1))}
	}
	return c
}

// probe is nil but once in odds. Its failures together outlast the late image's start.
func (g *generator) probe(odds, failures int) *spec.Probe {
	if !g.oneIn(odds) {
		return nil
	}
	return &spec.Probe{
		InitialDelay: pick(g, seconds(0, 0, 5)), Period: 10 * time.Second, Timeout: time.Second,
		SuccessThreshold: 1, FailureThreshold: failures,
	}
}

// fullPod gives a pod that nobody owns some of what such a pod may have.
func (g *generator) fullPod(pod spec.Pod, node spec.Node) spec.Pod {
	t := g.template(pod.Template)
	d := t.Detail()
	if g.oneIn(4) {
		d.RestartPolicy = pick(g, []corev1.RestartPolicy{corev1.RestartPolicyNever, corev1.RestartPolicyOnFailure})
	}
	if g.begun() && g.oneIn(4) {
		t.Image = g.image(taskImage, failingImage)
	}
	if g.begun() && g.oneIn(8) {
		d.ActiveDeadline = pick(g, seconds(20, 60))
	}
	if pod.Source == spec.SourceAPI && g.oneIn(8) {
		d.PriorityClass = "system-node-critical"
	}
	if len(node.Labels) > 0 && g.oneIn(3) {
		t.NodeSelector, d.Affinity = nil, onNodes(zoneLabel, node.Labels[zoneLabel])
	}
	// At the start only the first pod may have the port, since all must fit.
	if (g.begun() || len(g.scenario.Objects) == 0) && g.oneIn(4) {
		t.HostPorts = []int32{8080}
	}
	if g.begun() && node.Capacity.MilliCPU > 0 {
		t.Requests.MilliCPU = pick(g, []int64{0, podCPU, 2 * podCPU})
	}
	pod.Template = t.WithDetails(d)
	return pod
}

func onNodes(label string, values ...string) *corev1.Affinity {
	term := corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{{Key: label, Operator: corev1.NodeSelectorOpIn, Values: values}}}
	required := &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{term}}
	return &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: required}}
}

// placementRules gives a workload's template some of what the scheduler and taints act on.
func (g *generator) placementRules(t spec.Template) spec.Template {
	d, peers := t.Detail(), &metav1.LabelSelector{MatchLabels: t.Labels}
	switch g.IntN(8) {
	case 5:
		apart := []corev1.PodAffinityTerm{{LabelSelector: peers, TopologyKey: corev1.LabelHostname}}
		d.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: apart}}
	case 6:
		d.Spread = []corev1.TopologySpreadConstraint{{MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: peers}}
	case 7:
		d.Affinity = onNodes(corev1.LabelHostname, "node-1", "node-2")
	}
	if g.oneIn(3) {
		d.Tolerations = []corev1.Toleration{pick(g, tolerations)}
	}
	return t.WithDetails(d)
}

// ownTaint is the key of the taints that generated steps set.
const ownTaint = "dedicated"

var tolerations = []corev1.Toleration{
	{Key: corev1.TaintNodeUnreachable, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(30))},
	{Key: ownTaint, Operator: corev1.TolerationOpExists},
	{Key: ownTaint, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(20))},
}
