package cluster

import (
	"fmt"
	"path"
	"slices"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// painter adds the true state to a recorded trace: pods' lanes, workloads'
// curves, and what each component ought to believe.
type painter struct {
	*cluster
	// slots has, for each pod name, what is drawn in each of its lanes.
	slots map[*api.Key][]slot
	// finished has the pods that have ended by themselves.
	finished map[api.UID]bool
	states   map[string]string
	truths   map[[2]string]string
	samples  map[*api.Key][3]int
	statuses *statuses
}

// slot is a lane, which stays under the kubelet of one node. Its container may be nil.
type slot struct {
	node      string
	container *cri.Container
}

func newPainter(c *cluster) *painter {
	p := &painter{
		cluster: c, slots: map[*api.Key][]slot{}, finished: map[api.UID]bool{}, states: map[string]string{},
		truths: map[[2]string]string{}, samples: map[*api.Key][3]int{}, statuses: newStatuses(c.truth),
	}
	c.truth.OnWrite(func(w *truth.Write) { p.written(w.Change) })
	c.truth.OnManifest(func(w truth.ManifestWrite) { p.assigned(w.Pod(), w.New) })
	c.truth.OnInstance(p.instanceChanged)
	c.truth.OnBalancer(p.paintService)
	return p
}

func (p *painter) written(change *api.Change) {
	object := change.Object()
	key := object.Metadata().Key
	p.recounted(p.statuses.written(change))
	p.planeOught(key, change.New)
	if pod := api.As[*api.Pod](object); pod != nil && pod.Node != "" && pod.Mirrors == 0 {
		p.assigned(pod, api.As[*api.Pod](change.New))
	}
	switch object := object.(type) {
	case *api.Service:
		p.paintService(key)
	case *api.EndpointSlice:
		if object.Service != nil {
			p.paintService(object.Service)
		}
	case *api.Node:
		p.paintNode(key, api.As[*api.Node](change.Old), api.As[*api.Node](change.New))
	case *api.Budget:
		p.paintBudget(key, api.As[*api.Budget](change.New))
	case *api.Job:
		p.paintJob(key, api.As[*api.Job](change.New))
	}
	w := p.truth.Workload(key)
	if w == nil {
		w = p.truth.Owner(object)
	}
	if w != nil && w.Parent != nil {
		w = w.Parent
	}
	if w != nil && w == p.truth.Workload(w.Key) { // a deleted namesake has no curve
		p.sample(w)
	}
}

// planeOught notes what the modelled controllers that watch an object ought to believe of it.
func (p *painter) planeOught(key *api.Key, object api.Object) {
	if p.kubernetes != nil || key.Kind == spec.KindNode || key.Kind == api.KindLease {
		return
	}
	object = p.statuses.corrected(object)
	for _, process := range p.plane {
		watches := slices.Contains(spec.Feeds(process.Name()), api.ResourceOf(key.Kind))
		if watches && (len(process.definition.Keeps) > 0 || process.controller != nil || p.Settings.SharedInformers) {
			p.ought(process.Name(), key, object)
		}
	}
}

// recounted follows a change in what some objects' statuses ought to say.
func (p *painter) recounted(counters []*api.Key) {
	for _, key := range counters {
		p.planeOught(key, p.store.Get(key))
	}
}

func (p *painter) ought(holder string, key *api.Key, object api.Object) {
	id, value := [2]string{holder, key.Path}, api.Describe(object)
	if p.truths[id] != value {
		p.truths[id] = value
		annotate.Truth(p.kernel, holder, key.Path, value)
	}
}

// assigned notes that a node's source now holds pod, or nothing, in place of was.
func (p *painter) assigned(was, pod *api.Pod) {
	var object api.Object
	if pod != nil {
		object = pod
	}
	p.ought(truth.Kubelet(was.Node), was.Key, object)
	if p.slots[was.Key] != nil {
		p.paintPod(was.Key)
	}
}

func (p *painter) sample(w *truth.Workload) {
	point := [3]int{w.Ready()}
	point[1], point[2] = truth.Bounds(w.Object)
	last, known := p.samples[w.Key]
	if known && last == point {
		return
	}
	p.samples[w.Key] = point
	// While the start is being built, each point replaces the one before.
	if n := len(p.Trace.Samples) - 1; known && p.steps == nil && p.Trace.Samples[n].Series == w.Key.Path {
		p.Trace.Samples = p.Trace.Samples[:n]
	}
	annotate.Sample(p.kernel, w.Key.Path, point[0], point[1], point[2])
}

func (p *painter) instanceChanged(instance *truth.Instance) {
	c, key := instance.Container, instance.Pod.Key
	if c.Finished {
		p.finished[c.Pod.UID] = true
	}
	slots, node := p.slots[key], instance.Node.Name
	i := slices.Index(slots, slot{node, c})
	if i < 0 {
		i = slices.Index(slots, slot{node: node})
	}
	if i < 0 {
		i, slots = len(slots), append(slots, slot{node: node})
	}
	slots[i].container, p.slots[key] = c, slots
	if c.Gone {
		slots[i].container = nil
	}
	p.paintPod(key)
	p.recounted(p.statuses.recount(key))
}

func (p *painter) paintPod(key *api.Key) {
	slots, missed := p.slots[key], -1
	assigned := p.truth.Assigned(key)
	if assigned != nil && !p.finished[assigned.UID] && !slices.ContainsFunc(slots, func(s slot) bool { return s.container != nil }) {
		missed = slices.Index(slots, slot{node: assigned.Node})
	}
	for i, s := range slots {
		c, lane := s.container, key.Path
		if i > 0 {
			lane = fmt.Sprintf("%s #%d", lane, i+1)
		}
		label, tone := "", sim.Absent
		switch {
		case i == missed:
			label, tone = "not running", sim.Down
		case c == nil:
		case c.Stopping:
			label, tone = "stopping", sim.Ending
		case c.Ready:
			label, tone = "running "+path.Base(c.Pod.Template.Image), sim.Healthy
		case c.Started && c.ReadySince != 0 && !c.Busy():
			label, tone = "not ready", sim.Down
		default:
			label, tone = "starting", sim.Waiting
		}
		p.paint(lane, truth.Kubelet(s.node), label, tone)
	}
}

func (p *painter) paint(lane, parent, label string, tone sim.Tone) {
	last, known := p.states[lane]
	if !known {
		annotate.Lane(p.kernel, lane, sim.Subject, parent)
	}
	if !known || last != label {
		p.states[lane] = label
		annotate.State(p.kernel, lane, label, tone)
	}
}

// keepLatest drops all that a warm-up has drawn and then drawn over.
func (p *painter) keepLatest() {
	t := p.Trace
	t.States = latest(t.States, func(s sim.State) string { return s.Lane })
	t.Samples = latest(t.Samples, func(s sim.Sample) string { return s.Series })
	t.Beliefs = latest(t.Beliefs, func(b sim.Belief) sim.Belief { return sim.Belief{Holder: b.Holder, Subject: b.Subject, Truth: b.Truth} })
}

// latest keeps the last item with each key.
func latest[T any, K comparable](items []T, keyOf func(T) K) (kept []T) {
	last := map[K]int{}
	for i, item := range items {
		last[keyOf(item)] = i
	}
	for i, item := range items {
		if last[keyOf(item)] == i {
			kept = append(kept, item)
		}
	}
	return kept
}
