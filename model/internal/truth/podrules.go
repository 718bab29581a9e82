package truth

import (
	"math"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// antiAffinity has the required terms of the bound pods that have any, in no order.
type antiAffinity map[*api.Key][]api.PodTerm

// record takes in a write to a pod.
func (a *antiAffinity) record(change *api.Change) {
	was, pod := api.As[*api.Pod](change.Old), api.As[*api.Pod](change.New)
	switch {
	case pod == nil || pod.Status.Phase.Terminal():
		if len(*a) > 0 {
			delete(*a, change.Key)
		}
	case pod.Node != "" && (was == nil || was.Node == "") && pod.HasPodRules():
		if *a == nil {
			*a = antiAffinity{}
		}
		if terms := pod.PodRules().AntiAffinity; len(terms) > 0 {
			(*a)[change.Key] = terms
		}
	}
}

// domains counts pods by topology key and value.
type domains map[[2]string]int

func (d domains) add(node *api.Room, key string, pods int) {
	if value, ok := node.Label(key); ok {
		d[[2]string{key, value}] += pods
	}
}

// at is the count of a node's domain, if the node is in one.
func (d domains) at(node *api.Room, key string) (pods int, labelled bool) {
	value, labelled := node.Label(key)
	if !labelled {
		return 0, false
	}
	return d[[2]string{key, value}], true
}

// allowedByOthers tells the nodes on which a pod would break no rule between pods.
func (s *State) allowedByOthers(pod *api.Pod) func(*api.Room) bool {
	rules, barred, joined := pod.PodRules(), domains{}, domains{}
	for key, terms := range s.antiAffinity { //maporder:ok it fills a map
		for _, term := range terms {
			if !term.Matches(pod) {
				continue
			}
			if n := api.As[*api.Node](s.Store.Get(s.nodeKey(api.As[*api.Pod](s.Store.Get(key)).Node))); n != nil {
				barred.add(new(n.Room()), term.TopologyKey, 1)
			}
		}
	}
	companion := func(other *api.Pod) bool {
		return !slices.ContainsFunc(rules.Affinity, func(t api.PodTerm) bool { return !t.Matches(other) })
	}
	for _, term := range rules.AntiAffinity {
		s.countPods(term.Matches, func(node *api.Room, pods int) { barred.add(node, term.TopologyKey, pods) })
	}
	first := companion(pod)
	for _, term := range rules.Affinity {
		s.countPods(companion, func(node *api.Room, pods int) {
			joined.add(node, term.TopologyKey, pods)
			here, _ := joined.at(node, term.TopologyKey)
			first = first && here == 0
		})
	}
	spreadOut := s.spreadAllows(pod, rules.Spread)
	return func(node *api.Room) bool {
		for domain, pods := range barred { //maporder:ok any one will do
			if value, ok := node.Label(domain[0]); ok && value == domain[1] && pods > 0 {
				return false
			}
		}
		return spreadOut(node) && !slices.ContainsFunc(rules.Affinity, func(t api.PodTerm) bool {
			pods, labelled := joined.at(node, t.TopologyKey)
			return !labelled || (pods == 0 && !first)
		})
	}
}

// spreadAllows tells the nodes that a pod's constraints allow.
func (s *State) spreadAllows(pod *api.Pod, constraints []api.Spread) func(*api.Room) bool {
	var skews []func(*api.Room) bool
	for _, c := range constraints {
		eligible := func(node *api.Room) bool {
			unlabelled := slices.ContainsFunc(constraints, func(other api.Spread) bool {
				_, ok := node.Label(other.TopologyKey)
				return !ok
			})
			selected := node.Selects(pod.Template) && (pod.Target == "" || pod.Target == node.Name)
			return !unlabelled && (selected || !c.HonorsAffinity) && (!c.HonorsTaints || !api.Repels(node.Taints, pod.Tolerations()))
		}
		counts := domains{}
		s.countPods(func(other *api.Pod) bool { return c.Counts(other) && !other.Deleting() }, func(node *api.Room, pods int) {
			if eligible(node) {
				counts.add(node, c.TopologyKey, pods)
			}
		})
		fewest := math.MaxInt32
		for _, pods := range counts { //maporder:ok a minimum has no order
			fewest = min(fewest, pods)
		}
		if len(counts) < c.MinDomains {
			fewest = 0
		}
		skews = append(skews, func(node *api.Room) bool {
			pods, labelled := counts.at(node, c.TopologyKey)
			return !labelled || pods+number(c.Matches(pod))-fewest > c.MaxSkew
		})
	}
	return func(node *api.Room) bool {
		return !slices.ContainsFunc(skews, func(skewed func(*api.Room) bool) bool { return skewed(node) })
	}
}

// countPods reports, for every node, how many of its unfinished pods match.
func (s *State) countPods(matches func(*api.Pod) bool, report func(node *api.Room, pods int)) {
	for _, object := range s.Store.Topic(spec.KindNode).List().Items {
		room, pods := api.As[*api.Node](object).Room(), 0
		for _, key := range s.Store.PodsOn(room.Name).Keys() {
			other := api.As[*api.Pod](s.Store.Get(key))
			pods += number(other != nil && !other.Status.Phase.Terminal() && matches(other))
		}
		report(&room, pods)
	}
}
