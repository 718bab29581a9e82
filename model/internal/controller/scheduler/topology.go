package scheduler

import (
	"math"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// census groups the placed pods into cohorts, so that a cycle reads only those that its
// pod's rules are about.
type census struct {
	cohorts []*cohort
	byTrait map[traits]*cohort
	seats   api.Table[seat]
}

// traits is all of a pod that its rules, or those of another, can read.
type traits struct {
	namespace, labels string
	details           *spec.Details
}

// cohort is the pods that have the same traits.
type cohort struct {
	sample  *api.Pod
	rules   api.PodRules
	members []placement
	// related has those of the first examined cohorts that can bear on this one's placement.
	related  []*cohort
	examined int
}

// seat is a pod's place among the members of its cohort.
type seat struct {
	cohort *cohort
	index  int
}

func (c *census) cohortOf(pod *api.Pod) *cohort {
	key := traits{pod.Key.Namespace, pod.Labels.String(), pod.Template.Details}
	found := c.byTrait[key]
	if found == nil {
		found = &cohort{sample: pod, rules: pod.PodRules()}
		c.cohorts, c.byTrait[key] = append(c.cohorts, found), found
	}
	return found
}

func (c *census) add(p placement) {
	into := c.cohortOf(p.pod)
	*c.seats.At(p.pod.Key) = seat{into, len(into.members)}
	into.members = append(into.members, p)
}

func (c *census) remove(key *api.Key) {
	s := c.seats.Get(key)
	members := s.cohort.members
	last := members[len(members)-1]
	members[s.index], c.seats.At(last.pod.Key).index = last, s.index
	s.cohort.members = members[:len(members)-1]
}

// relatedTo lists the cohorts that can bear on the placement of one's pods.
func (c *census) relatedTo(own *cohort) []*cohort {
	for _, other := range c.cohorts[own.examined:] {
		spreads := slices.ContainsFunc(own.rules.Spread, func(s api.Spread) bool { return s.Counts(other.sample) })
		if spreads || anyMatches(own.rules.Affinity, other.sample) ||
			anyMatches(own.rules.AntiAffinity, other.sample) || anyMatches(other.rules.AntiAffinity, own.sample) {
			own.related = append(own.related, other)
		}
	}
	own.examined = len(c.cohorts)
	return own.related
}

func anyMatches(terms []api.PodTerm, pod *api.Pod) bool {
	return slices.ContainsFunc(terms, func(t api.PodTerm) bool { return t.Matches(pod) })
}

func allMatch(terms []api.PodTerm, pod *api.Pod) bool {
	return !slices.ContainsFunc(terms, func(t api.PodTerm) bool { return !t.Matches(pod) })
}

// domain is the nodes that have one value for a topology key.
type domain struct{ key, value string }

// topology is how other pods bear on one pod's placement. It stands for the PreFilter
// states of the plugins InterPodAffinity and PodTopologySpread.
type topology struct {
	rules *api.PodRules
	// barred has the domains that anti-affinity closes, the pod's own or another's, and
	// barredKeys their keys.
	barred     map[domain]bool
	barredKeys []string
	// joined has the domains with a pod that matches every affinity term.
	joined map[domain]bool
	// founder is set if there is no such pod, and this one would be the first.
	founder bool
	// skews follows rules.Spread.
	skews []skew
}

// skew is the pods that a spread constraint counts.
type skew struct {
	pods map[string]int // by domain
	// most is how many a domain may have, and still take the pod.
	most int
}

// topologyOf is nil if no other pod can bear on this one.
func (p *Placer) topologyOf(pod *api.Pod) *topology {
	if pod.HasPodRules() {
		p.takeCensus()
	}
	if p.census == nil {
		return nil
	}
	own := p.census.cohortOf(pod)
	related := p.census.relatedTo(own)
	if len(related) == 0 && !pod.HasPodRules() {
		return nil
	}
	t := &topology{rules: &own.rules, barred: map[domain]bool{}, joined: map[domain]bool{}}
	for _, other := range related {
		t.bar(own.rules.AntiAffinity, other.sample, other)
		t.bar(other.rules.AntiAffinity, pod, other)
		if allMatch(own.rules.Affinity, other.sample) {
			for _, term := range own.rules.Affinity {
				other.markDomains(term.TopologyKey, t.joined)
			}
		}
	}
	t.founder = len(t.joined) == 0 && allMatch(own.rules.Affinity, pod)
	for i := range own.rules.Spread {
		t.skews = append(t.skews, p.skewOf(pod, own, &own.rules.Spread[i]))
	}
	return t
}

// takeCensus starts the census, which a run with no rules between pods is spared.
func (p *Placer) takeCensus() {
	if p.census != nil {
		return
	}
	p.census = &census{byTrait: map[traits]*cohort{}}
	for _, placed := range p.placed.Values() {
		if placed.node != nil {
			p.census.add(placed)
		}
	}
}

// bar closes the domains of a cohort's members, for each term that matches subject.
func (t *topology) bar(terms []api.PodTerm, subject *api.Pod, occupants *cohort) {
	for _, term := range terms {
		if !term.Matches(subject) {
			continue
		}
		occupants.markDomains(term.TopologyKey, t.barred)
		if !slices.Contains(t.barredKeys, term.TopologyKey) {
			t.barredKeys = append(t.barredKeys, term.TopologyKey)
		}
	}
}

func (c *cohort) markDomains(key string, marks map[domain]bool) {
	for _, member := range c.members {
		value, ok := member.node.room.Label(key)
		if ok && member.node.object != nil {
			marks[domain{key, value}] = true
		}
	}
}

// skewOf stands for calPreFilterState and minMatchNum, for one constraint.
func (p *Placer) skewOf(pod *api.Pod, own *cohort, spread *api.Spread) skew {
	tolerations := pod.Tolerations()
	domainOf := func(n *nodeInfo) (value string, eligible bool) {
		lacks := func(s api.Spread) bool {
			_, ok := n.room.Label(s.TopologyKey)
			return !ok
		}
		if n.object == nil || slices.ContainsFunc(own.rules.Spread, lacks) ||
			(spread.HonorsAffinity && !n.selectedBy(pod)) || (spread.HonorsTaints && api.Repels(n.room.Taints, tolerations)) {
			return "", false
		}
		return n.room.Label(spread.TopologyKey)
	}
	pods := map[string]int{}
	for _, other := range own.related {
		if !spread.Counts(other.sample) {
			continue
		}
		for _, member := range other.members {
			value, eligible := domainOf(member.node)
			if eligible && !member.pod.Deleting() {
				pods[value]++
			}
		}
	}
	fewest := math.MaxInt32
	for _, n := range p.nodes {
		value, eligible := domainOf(n)
		if eligible {
			fewest = min(fewest, pods[value])
		}
		if fewest == 0 {
			break
		}
	}
	if fewest > 0 && len(pods) < spread.MinDomains { // every domain has a pod, so pods has them all
		fewest = 0
	}
	most := fewest + spread.MaxSkew
	if spread.Matches(pod) {
		most--
	}
	return skew{pods, most}
}

// filter stands for the Filter of both plugins.
func (t *topology) filter(node *api.Room) verdict {
	for i, spread := range t.rules.Spread {
		value, ok := node.Label(spread.TopologyKey)
		if !ok || t.skews[i].pods[value] > t.skews[i].most {
			return skewed
		}
	}
	for _, term := range t.rules.Affinity {
		value, ok := node.Label(term.TopologyKey)
		if !ok || (!t.founder && !t.joined[domain{term.TopologyKey, value}]) {
			return lacksAffinity
		}
	}
	for _, key := range t.barredKeys {
		value, ok := node.Label(key)
		if ok && t.barred[domain{key, value}] {
			return hasAntiAffinity
		}
	}
	return feasible
}
