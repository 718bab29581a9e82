package generate

import (
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/spec"
)

const (
	maxReplicas = 8
	// With Overcommit, a node has room for two or three of the pods declared on it.
	tightCPU, podCPU = 3000, 1000
	zoneLabel        = "zone"
)

var (
	staticSources = []spec.Source{spec.SourceFile, spec.SourceHTTP, spec.SourceEtcd}
	podNames      = []string{"api", "db", "cache", "agent", "proxy", "queue"}
	zoneA, zoneB  = labels.Set{zoneLabel: "a"}, labels.Set{zoneLabel: "b"}
	webLabels     = labels.Set{"app": "web"}
	webSelector   = labels.SelectorFromSet(webLabels)
	limits        = []intstr.IntOrString{intstr.FromString("25%"), intstr.FromInt32(1), intstr.FromInt32(0), intstr.FromInt32(2)}
)

func (g *generator) cluster(shape Shape) {
	if shape == AnyToday {
		shape = pick(g, []Shape{Any, Any, Any, Any, FullPods, Cluster})
	}
	if shape == Any {
		shape = pick(g, []Shape{BarePods, Workloads, Workloads})
	}
	g.shape = shape
	if shape == Cluster {
		g.wholeCluster()
		return
	}
	pods := shape != Workloads || g.oneIn(5)
	for i := range 1 + g.IntN(2) {
		g.node("node-"+strconv.Itoa(i+1), pods, shape == Workloads)
	}
	if pods {
		for _, name := range podNames[:1+g.IntN(4)] {
			g.scenario.Objects = append(g.scenario.Objects, g.pod(name, pick(g, g.scenario.Nodes)))
		}
	}
	if shape == Workloads {
		g.scenario.Objects = append(g.scenario.Objects, g.workload())
		if g.oneIn(6) {
			g.scenario.Objects = append(g.scenario.Objects, spec.Service{Namespace: spec.DefaultNamespace, Name: "web", Port: 80, Type: spec.LoadBalancer})
		}
	}
}

func (g *generator) node(name string, static, needsAPI bool) {
	n := spec.Node{Name: name, MaxPods: spec.DefaultMaxPods, Sources: []spec.Source{spec.SourceAPI}}
	for _, source := range staticSources {
		if static && g.hasSource(source) && g.oneIn(3) {
			n.Sources = append(n.Sources, source)
		}
	}
	if len(n.Sources) > 1 && !needsAPI && g.oneIn(6) {
		n.Sources = n.Sources[1:]
	}
	if static && g.uses(Overcommit) {
		n.Capacity.MilliCPU = tightCPU
	}
	if g.uses(Relabel) {
		n.Labels = zoneA
	}
	g.scenario.Nodes = append(g.scenario.Nodes, n)
}

func (g *generator) uses(f Fault) bool { return slices.Contains(g.faults, f) }

func (g *generator) pod(name string, node spec.Node) spec.Pod {
	pod := spec.Pod{Namespace: spec.DefaultNamespace, Name: name, Node: node.Name, Source: pick(g, node.Sources)}
	pod.Template = spec.Template{Image: "v1", Grace: spec.DefaultGrace}
	if !g.begun() && node.Capacity.MilliCPU == tightCPU && len(g.scenario.Objects) < tightCPU/podCPU {
		pod.Template.Requests.MilliCPU = podCPU
	}
	if g.uses(Relabel) && pod.Source == spec.SourceAPI {
		pod.Template.NodeSelector = node.Labels
	}
	if g.shape == FullPods {
		return g.fullPod(pod, node)
	}
	return pod
}

func (g *generator) workload() spec.Object {
	w := spec.Workload{
		Namespace: spec.DefaultNamespace, Name: "web", Replicas: 1 + g.IntN(maxReplicas), Selector: webSelector,
		Template: spec.Template{Labels: webLabels, Image: "v1", Grace: spec.DefaultGrace},
	}
	if g.uses(Relabel) {
		w.Template.NodeSelector = zoneA
	}
	switch g.IntN(5) {
	case 0, 1:
		return spec.ReplicaSet{Workload: w, Kind: spec.KindReplicaSet}
	case 2:
		return spec.ReplicaSet{Workload: w, Kind: spec.KindReplicationController}
	}
	d := g.strategy(w)
	if g.oneIn(6) {
		d.MinReadySeconds = 5
	}
	if g.oneIn(4) {
		g.scenario.Images = images[:1:1]
	}
	return d
}

// strategy makes a Deployment of a workload.
func (g *generator) strategy(w spec.Workload) spec.Deployment {
	d := spec.Deployment{Workload: w, Strategy: spec.RollingUpdate, MaxSurge: limits[0], MaxUnavailable: limits[0], RevisionHistoryLimit: 10}
	if g.oneIn(6) {
		d.Strategy = spec.Recreate
	} else if surge, unavailable := pick(g, limits), pick(g, limits); surge != limits[2] || unavailable != limits[2] {
		d.MaxSurge, d.MaxUnavailable = surge, unavailable
	}
	return d
}
