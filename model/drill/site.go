package drill

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/search/kind"
	"example.com/simrun/scenarios/spec"
)

// site is the cluster that is drilled.
type site struct {
	// Scenario has no steps.
	*spec.Scenario
	subjects []*subject
}

// subject is a workload that serves.
type subject struct {
	spec.Workload
	object spec.Object
	name   string
	// container names its main one as the manifest does.
	container string
	// replicas is how many pods it should have, and serving how many serve at the start.
	replicas, serving int
	// services and budgets are those that select its pods.
	services []spec.Service
	budgets  []spec.PodDisruptionBudget
}

func newSubject(s *spec.Scenario, o spec.Object) *subject {
	w := &subject{Workload: kind.Workload(o), object: o, name: o.Ref().String()}
	w.container = cmp.Or(s.MainContainers[o.Ref()], w.main().Name)
	for _, other := range s.Objects {
		if other.Ref().Namespace != o.Ref().Namespace {
			continue
		}
		if service, ok := other.(spec.Service); ok && len(service.Selector) > 0 && service.Selector.AsSelector().Matches(w.Template.Labels) {
			w.services = append(w.services, service)
		}
		if budget, ok := other.(spec.PodDisruptionBudget); ok && budget.Selector.Matches(w.Template.Labels) {
			w.budgets = append(w.budgets, budget)
		}
	}
	return w
}

// noRollout says why a new image would replace none of its pods, or is empty.
func (s *subject) noRollout() string {
	strategy := spec.RollingUpdate
	switch o := s.object.(type) {
	case spec.ReplicaSet:
		return "its kind has no rollouts"
	case spec.Deployment:
		if o.Paused {
			return "it is paused"
		}
	case spec.StatefulSet:
		if o.Partition >= o.Replicas {
			return "its partition holds every pod back"
		}
		strategy = o.Strategy
	case spec.DaemonSet:
		strategy = o.Strategy
	}
	if strategy == spec.OnDelete {
		return "its strategy is OnDelete"
	}
	return ""
}

// alone is a cluster with the subject, its Services and its budgets, and no other object.
func (s *subject) alone(whole *spec.Scenario) *spec.Scenario {
	part := new(*whole)
	part.Objects = slices.DeleteFunc(slices.Clone(whole.Objects), func(o spec.Object) bool {
		_, unmodelled := o.(spec.Other)
		return o.Ref() != s.object.Ref() && !unmodelled && !s.has(o.Ref())
	})
	return part
}

// has reports whether an object is one of the subject's Services or budgets.
func (s *subject) has(ref spec.Ref) bool {
	return slices.ContainsFunc(s.services, func(o spec.Service) bool { return o.Ref() == ref }) ||
		slices.ContainsFunc(s.budgets, func(o spec.PodDisruptionBudget) bool { return o.Ref() == ref })
}

// survey gives a scenario its nodes, and finds out which of its workloads serve.
func (d *driller) survey(ctx context.Context, given *spec.Scenario) (*site, error) {
	s := &site{Scenario: &spec.Scenario{
		Name: given.Name, Seed: d.Seed, Runs: 1, Duration: begin, Base: d.Variant, Variants: []spec.Variant{d.Variant},
		Nodes: given.Nodes, Objects: given.Objects, Images: given.Images, MainContainers: given.MainContainers,
	}}
	if len(given.Steps) > 0 {
		d.note("the scenario's steps are left out: the drills begin from its start")
	}
	if given.DefaultNodes {
		d.provideNodes(ctx, s.Scenario)
	}
	err := d.Engine.Check(ctx, s.Scenario)
	if err != nil {
		return nil, err
	}
	rest := d.play(ctx, d.engine, s.Scenario, d.Seed)
	if rest.Err != nil {
		return nil, rest.Err
	}
	for _, o := range s.Objects {
		d.admit(s, o, rest)
	}
	if len(s.subjects) == 0 {
		return nil, fmt.Errorf("%w: %s has no Deployment, ReplicaSet, StatefulSet or DaemonSet that asks for a pod", ErrNothingToDrill, s.Name)
	}
	return s, nil
}

// admit makes an object a subject, or says why it is none if it has pods.
func (d *driller) admit(s *site, o spec.Object, rest run) {
	name := o.Ref().String()
	if k, _ := kind.Of(o); !k.Scales && !k.Rolls {
		if k.IsWorkload() || o.Ref().Kind == spec.KindPod {
			d.note(name + " is not drilled: only a workload whose pods are replaced is meant to keep serving")
		}
		return
	}
	w := newSubject(s.Scenario, o)
	w.replicas, w.serving = rest.summaries[name].Replicas, rest.servingAtStart(name)
	switch {
	case w.replicas == 0:
		d.note(name + " is not drilled: it asks for no pod")
		return
	case w.serving < w.replicas:
		d.note(fmt.Sprintf("%s has only %d of %d pods serving before any drill", name, w.serving, w.replicas))
	}
	s.subjects = append(s.subjects, w)
}

const zones = 3

// provideNodes gives a cluster a node in each zone, and more for as long as that lets more pods run.
func (d *driller) provideNodes(ctx context.Context, s *spec.Scenario) {
	made := s.Nodes
	s.Nodes = withNodes(made, zones)
	for short := d.unplaced(ctx, s); short > 0; {
		more := new(*s)
		more.Nodes = withNodes(made, len(s.Nodes)+1)
		left := d.unplaced(ctx, more)
		if left >= short {
			break
		}
		s.Nodes, short = more.Nodes, left
	}
	d.note(fmt.Sprintf("the files have no nodes, so there are %d, in %d zones", len(s.Nodes), zones))
}

// unplaced counts the replicas that do not serve at the start, on the models.
func (d *driller) unplaced(ctx context.Context, s *spec.Scenario) (pods int) {
	rest := d.play(ctx, cluster.Models{}, s, d.Seed)
	for _, o := range s.Objects {
		pods += max(kind.Workload(o).Replicas-rest.servingAtStart(o.Ref().String()), 0)
	}
	return pods
}

// withNodes adds copies of the last node until there are count, and deals all to the zones.
func withNodes(nodes []spec.Node, count int) []spec.Node {
	nodes = slices.Clone(nodes)
	for i := 1; len(nodes) < count; i++ {
		node := nodes[len(nodes)-1]
		node.Name = "node-" + strconv.Itoa(i)
		node.Labels = labels.Merge(node.Labels, nil)
		delete(node.Labels, corev1.LabelHostname)
		if !slices.ContainsFunc(nodes, func(n spec.Node) bool { return n.Name == node.Name }) {
			nodes = append(nodes, node)
		}
	}
	for i := range nodes {
		nodes[i].Labels = labels.Merge(labels.Set{corev1.LabelTopologyZone: "zone-" + strconv.Itoa(1+i%zones)}, nodes[i].Labels)
	}
	return nodes
}
