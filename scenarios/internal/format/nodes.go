package format

import (
	"maps"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
)

// podsPerDefaultNode sets how many nodes a scenario gets if it declares none.
const podsPerDefaultNode = 30

// resolveNodes gives the nodes that exist at the start, and fills in the sources of
// all nodes.
func (x *resolver) resolveNodes() []spec.Node {
	var nodes []spec.Node
	for _, d := range x.form.objects {
		if node, ok := d.object.(spec.Node); ok {
			nodes = append(nodes, node)
		}
	}
	defaulted := x.form.declaresNoNode()
	wanted, later := x.demand(), x.laterNodes()
	nodes = x.addNamedNodes(x.manifests.CompleteNodes(nodes), later, defaulted)
	if defaulted {
		nodes = fillNodes(nodes, later, wanted.nodes)
		x.manifests.LabelNodes(nodes)
	}
	all := maps.Clone(later)
	for _, node := range nodes {
		all[node.Name] = true
	}
	if len(all) > spec.MaxClusterNodes {
		x.Fail(x.form.at.At("nodes"), tooManyNodes, len(all), spec.MaxClusterNodes)
	}
	if pods := wanted.pods + wanted.daemonSets*len(all); wanted.pods <= spec.MaxClusterPods && pods > spec.MaxClusterPods {
		x.Fail(x.form.at.At("daemonSets"), "with one of each DaemonSet on every node, %d pods are above the limit of %d", pods, spec.MaxClusterPods)
	}

	named := sourcesByNode{}
	x.eachDeclared(func(d *declared, _ bool) { named.add(d.object) })
	x.eachDeclared(func(d *declared, _ bool) {
		if node, ok := d.object.(spec.Node); ok {
			d.object = named.complete(node)
		}
	})
	return lists.Map(nodes, named.complete)
}

// declaresNoNode reports whether the file leaves the nodes of the start to be made up.
func (f *scenarioForm) declaresNoNode() bool {
	return f.at.Get("nodes") == nil && !slices.ContainsFunc(f.objects, func(d declared) bool { return d.object.Ref().Kind == spec.KindNode })
}

// laterNodes is the nodes that a step creates before any step deletes them.
func (x *resolver) laterNodes() map[string]bool {
	later, deleted := map[string]bool{}, map[string]bool{}
	for i := range x.form.steps {
		s := &x.form.steps[i]
		if s.verb == spec.VerbDelete && s.ref.Kind == spec.KindNode {
			deleted[s.ref.Name] = true
		}
		for _, d := range s.objects {
			if node, ok := d.object.(spec.Node); ok && !deleted[node.Name] {
				later[node.Name] = true
			}
		}
	}
	return later
}

// addNamedNodes makes the missing nodes that manifests name or, if the nodes are
// defaulted, that anything names.
func (x *resolver) addNamedNodes(nodes []spec.Node, later map[string]bool, defaulted bool) []spec.Node {
	present := nodeNames(nodes)
	x.eachDeclared(func(d *declared, atStart bool) {
		for _, name := range namedNodes(d.object) {
			switch {
			case present[name], later[name] && !atStart:
			case defaulted || d.imported:
				nodes, present[name] = append(nodes, spec.Node{Name: name, MaxPods: spec.DefaultMaxPods}), true
			case later[name]:
				x.failWith(*d, "node", "node %s does not exist until a step creates it", phrase.Quote(name))
			}
		}
	})
	return nodes
}

func fillNodes(nodes []spec.Node, later map[string]bool, wanted int) []spec.Node {
	present := nodeNames(nodes)
	for i := 1; len(nodes) < wanted; i++ {
		if name := "node-" + strconv.Itoa(i); !present[name] && !later[name] {
			nodes = append(nodes, spec.Node{Name: name, MaxPods: spec.DefaultMaxPods})
		}
	}
	return nodes
}

func nodeNames(nodes []spec.Node) map[string]bool {
	names := make(map[string]bool, len(nodes))
	for _, node := range nodes {
		names[node.Name] = true
	}
	return names
}

func namedNodes(object spec.Object) []string {
	if pod, ok := object.(spec.Pod); ok && pod.Node != "" {
		return []string{pod.Node}
	}
	w, _ := spec.WorkloadOf(object)
	return slices.DeleteFunc(append(slices.Clone(w.Placement), w.Template.Detail().NodeName), func(name string) bool { return name == "" })
}

// demand is the most pods that there can be.
type demand struct {
	// pods leaves out those of the daemonSets, which may each have one on every node.
	pods, daemonSets int
	// nodes is how many default nodes hold them.
	nodes int
}

// demand holds the number of pods to its limit.
func (x *resolver) demand() demand {
	peaks, daemons, total := map[spec.Ref]int{}, map[spec.Ref]bool{}, 0
	reach := func(ref spec.Ref, pods int, at *yaml.Node) {
		before := total
		total += max(pods-peaks[ref], 0)
		peaks[ref] = max(pods, peaks[ref])
		if before <= spec.MaxClusterPods && total > spec.MaxClusterPods {
			x.Fail(at, "%d pods are above the limit of %d", total, spec.MaxClusterPods)
		}
	}
	x.eachDeclared(func(d *declared, _ bool) {
		switch o := d.object.(type) {
		case spec.Pod:
			reach(o.Ref(), 1, d.at.Node)
		case spec.Job:
			reach(o.Ref(), min(o.Parallelism, ptr.Deref(o.Completions, o.Parallelism)), d.at.At("parallelism"))
		case spec.DaemonSet:
			daemons[o.Ref()] = true
		default:
			w, _ := spec.WorkloadOf(o)
			reach(o.Ref(), w.Replicas, d.at.At("replicas"))
		}
	})
	for i := range x.form.steps {
		for _, change := range x.form.steps[i].changes {
			s := &x.form.steps[i]
			switch c := change.(type) {
			case spec.SetReplicas:
				reach(s.ref, int(c), s.at.At("replicas"))
			case spec.SetParallelism:
				reach(s.ref, int(c), s.at.At("parallelism"))
			}
		}
	}
	nodes := max(1, (total+podsPerDefaultNode-1)/podsPerDefaultNode, x.nodesForRivals(peaks))
	return demand{total, len(daemons), min(nodes, spec.MaxClusterNodes)}
}

// nodesForRivals is how many nodes the manifests' pods need for none to wait for a
// host port or to be kept out by its own kind, in a rollout too.
func (x *resolver) nodesForRivals(peaks map[spec.Ref]int) (most int) {
	type claim struct {
		owner spec.Ref
		port  int32
	}
	claimed, users := map[claim]bool{}, map[int32]int{}
	x.eachDeclared(func(d *declared, _ bool) {
		if !d.imported {
			return
		}
		ref := d.object.Ref()
		w, _ := spec.WorkloadOf(d.object)
		template, pods := w.Template, peaks[ref]
		switch o := d.object.(type) {
		case spec.Pod:
			template = o.Template
		case spec.Deployment:
			surge, err := intstr.GetScaledValueFromIntOrPercent(&o.MaxSurge, pods, true)
			if err == nil && o.Strategy == spec.RollingUpdate {
				pods += min(surge, pods)
			}
		}
		if keepsApart(template.Detail()) {
			most = max(most, pods)
		}
		for _, port := range template.HostPorts {
			if !claimed[claim{ref, port}] {
				claimed[claim{ref, port}] = true
				users[port] += pods
				most = max(most, users[port])
			}
		}
	})
	return most
}

// keepsApart reports whether a template's rules may refuse two of its pods one node.
func keepsApart(d spec.Details) bool {
	return d.Affinity != nil && d.Affinity.PodAntiAffinity != nil ||
		slices.ContainsFunc(d.Spread, func(c corev1.TopologySpreadConstraint) bool { return c.MinDomains != nil })
}

// sourcesByNode is the sources that each node's static pods name.
type sourcesByNode map[string][]spec.Source

func (named sourcesByNode) add(object spec.Object) {
	if pod, ok := object.(spec.Pod); ok && pod.Source != spec.SourceAPI && !slices.Contains(named[pod.Node], pod.Source) {
		named[pod.Node] = append(named[pod.Node], pod.Source)
	}
}

// implied is the sources of a node that gives none.
func (named sourcesByNode) implied(node string) []spec.Source {
	return inOrder(append([]spec.Source{spec.SourceAPI}, named[node]...))
}

func (named sourcesByNode) complete(node spec.Node) spec.Node {
	if len(node.Sources) == 0 {
		node.Sources = named.implied(node.Name)
	}
	return node
}

// inOrder sorts sources, and drops repeats.
func inOrder(sources []spec.Source) []spec.Source {
	return slices.DeleteFunc(slices.Clone(allSources), func(s spec.Source) bool { return !slices.Contains(sources, s) })
}
