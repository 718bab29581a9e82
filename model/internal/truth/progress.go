package truth

import (
	"cmp"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// measure is one way of counting what is left to do. The first few count the wanted pods
// that have yet to reach a stage.
type measure int

const (
	unmade measure = iota
	unbound
	unlaunched
	unstarted
	unready
	unavailable
	// superfluous counts the active pods that a workload does not want.
	superfluous
	// unfinished is a workload's own count of what else it has to do.
	unfinished
	// inherited is the change in the count of objects that were there when the watch began,
	// and lingering in that of their instances.
	inherited
	lingering
	// owing counts the objects, pods and workloads apart, on which work is due.
	owing
	measures
)

type distance [measures]int

// Progress watches a cluster whose goal has stopped moving. Only a new low in some measure
// counts, and each has a floor, so churn cannot pass for progress.
type Progress struct {
	state *State
	began time.Duration
	// workloads has those that had no parent when the watch began.
	workloads []watched
	// rest has the lows of everything else.
	rest distance
	// tally has the measures that are kept up as things change: inherited and lingering.
	tally distance
	// loose has the names of the pods that no workload counts, or once did not.
	loose   []*api.Key
	isLoose api.Table[bool]
	// instances are those that there were at the last advance.
	instances []sighting
}

type watched struct {
	*Workload
	least distance
	// allowance is the count of pods created past which it is churning: enough to make each
	// replica twice more. The lows that it then happens on are chance.
	allowance int
}

// lower takes in a new distance, and reports whether that has a new low.
func (d *distance) lower(now distance) (lowered bool) {
	for m, left := range now {
		lowered = lowered || left < d[m]
		d[m] = min(d[m], left)
	}
	return lowered
}

type sighting struct {
	*Instance
	restarts int
}

// Progress starts a watch.
func (s *State) Progress() *Progress {
	p := &Progress{state: s, began: s.Kernel.Elapsed()}
	for _, key := range s.Store.Topic(spec.KindPod).Keys() {
		p.notePod(key)
	}
	s.OnWrite(p.written)
	s.OnManifest(func(w ManifestWrite) { p.notePod(w.Pod().Key) })
	s.OnInstance(p.instanceChanged)
	p.rest = p.distanceOfRest()
	for _, topic := range s.Store.Topics() {
		for _, key := range topic.Keys() {
			if w := s.Workload(key); w != nil && w.Object != nil && w.Parent == nil {
				d := s.distanceOf(w)
				p.workloads = append(p.workloads, watched{w, d, w.created + 2*(s.Goal(w.Object)+d[unfinished])})
			}
		}
	}
	p.sight()
	return p
}

// Advanced reports whether the cluster is in some way nearer its goal than at any earlier call.
func (p *Progress) Advanced() (advanced bool) {
	advanced = p.rest.lower(p.distanceOfRest())
	for i := range p.workloads {
		// One that has been at its goal can get no nearer.
		if w := &p.workloads[i]; w.least != (distance{}) && w.Object != nil && w.created <= w.allowance {
			lowered := w.least.lower(p.state.distanceOf(w.Workload))
			advanced = advanced || lowered
		}
	}
	if advanced {
		p.sight()
	}
	return advanced
}

func (p *Progress) sight() {
	p.instances = p.instances[:0]
	for _, key := range p.state.Store.Topic(spec.KindPod).Keys() {
		for _, i := range p.state.Pod(key).Instances {
			p.instances = append(p.instances, sighting{i, i.Restarts})
		}
	}
}

// Awaited names something that time alone will bring to an end, and that has gone on since
// the last advance. It is empty if there is none.
func (p *Progress) Awaited() string {
	for _, seen := range p.instances {
		if seen.Gone || seen.Restarts != seen.restarts {
			continue
		}
		if wait := p.state.waitOf(seen.Instance); wait != "" {
			return wait
		}
	}
	return ""
}

func (s *State) waitOf(i *Instance) string {
	stored := api.As[*api.Pod](s.Store.Get(i.Pod.Key))
	inGrace := stored != nil && stored.UID == i.Pod.UID && stored.Deleting() && s.Kernel.Elapsed() < stored.Deletion.Deadline()
	// A wanted instance stays Stopping while one of its containers waits to be started again.
	switch key := i.Pod.Key; {
	case inGrace || (i.Stopping && (i.Busy() || !s.Wanted(i))):
		return key.Path + " was still stopping"
	case i.Busy():
		return key.Path + " was still on its way to being ready"
	}
	pod := s.replica(s.Store.Get(i.Pod.Key))
	if !pod.Ready || pod.Owner == nil {
		return ""
	}
	top := pod.Owner.Top()
	if top.Object == nil || pod.Pod.Available(minReadyOf(pod.Owner.Object), s.Kernel.Elapsed()) {
		return ""
	}
	if why := s.Waiting(top.Object); why != "" {
		return top.Key.Path + " was still " + why
	}
	return ""
}

func (p *Progress) written(w *Write) {
	p.tally[inherited] += number(p.inherits(w.New)) - number(p.inherits(w.Old))
	if w.Key.Kind == spec.KindPod {
		p.notePod(w.Key)
	}
}

func (p *Progress) instanceChanged(i *Instance) {
	if p.inherits(i.Pod) {
		p.tally[lingering] += number(!i.known) - number(i.Gone)
	}
}

func (p *Progress) inherits(object api.Object) bool {
	return object != nil && object.Metadata().Created <= p.began
}

func (p *Progress) notePod(key *api.Key) {
	if p.state.loosePod(key) != nil && !p.isLoose.Get(key) {
		p.loose, *p.isLoose.At(key) = append(p.loose, key), true
	}
}

// loosePod is the pod of that name, or nil if it is a mirror or its workload counts it.
func (s *State) loosePod(key *api.Key) *api.Pod {
	pod := cmp.Or(s.Static(key), api.As[*api.Pod](s.Store.Get(key)))
	if pod == nil || pod.Mirrors != 0 || s.Owner(pod) != nil {
		return nil
	}
	return pod
}

func (p *Progress) distanceOfRest() distance {
	s, d := p.state, p.tally
	for _, topic := range s.Store.Topics() {
		if topic.Kind == spec.KindPod {
			continue
		}
		for _, key := range topic.Keys() {
			if object := s.Store.Get(key); object != nil && s.Workload(key) == nil {
				d[owing] += number(s.Due(object) != "")
			}
		}
	}
	for _, key := range p.loose {
		if pod := s.loosePod(key); pod != nil {
			p.addPod(&d, pod)
		}
	}
	return d
}

func (p *Progress) addPod(d *distance, pod *api.Pod) {
	s := p.state
	if pod.Active() {
		for stage := s.shortOf(pod, 0); stage <= unavailable; stage++ {
			d[stage]++
		}
	}
}

// distanceOf counts the pods of a workload and of its children.
func (s *State) distanceOf(w *Workload) (d distance) {
	var reached [unavailable + 1]int
	count := func(set *Workload) {
		minReady := minReadyOf(set.Object)
		for _, pod := range set.pods {
			if pod.Active() && (w.kind.current == nil || w.kind.current(s, w.Object, pod)) {
				for stage := range s.shortOf(pod, minReady) {
					reached[stage]++
				}
			}
		}
	}
	count(w)
	for set, rs := range w.ReplicaSets {
		if d := api.As[*api.Deployment](w.Object); d != nil && rs.Template.SameRevision(d.Spec.Template) {
			count(set)
		}
	}
	if w.kind.left != nil {
		d[unfinished] = w.kind.left(s, w.Object)
	}
	goal := s.Goal(w.Object)
	for stage, pods := range reached {
		d[stage] = max(goal-pods, 0)
	}
	d[superfluous] = w.active - min(reached[unmade], goal)
	return d
}

// minReadyOf is how long the pods that a workload controls must be ready to be available.
func minReadyOf(workload api.Object) time.Duration {
	switch w := workload.(type) {
	case *api.ReplicaSet:
		return w.MinReady
	case *api.StatefulSet:
		return w.Spec.MinReady
	case *api.DaemonSet:
		return w.Spec.MinReady
	}
	return 0
}

// shortOf is the first stage that an active pod has not reached, or one past the last.
func (s *State) shortOf(pod *api.Pod, minReady time.Duration) measure {
	instances := s.Pod(pod.Key).Instances
	i := slices.IndexFunc(instances, func(i *Instance) bool { return !i.Stopping && s.Wanted(i) })
	switch {
	case pod.Node == "":
		return unbound
	case i < 0:
		return unlaunched
	case !instances[i].Started:
		return unstarted
	case !instances[i].Ready:
		return unready
	case minReady > 0 && !pod.Available(minReady, s.Kernel.Elapsed()):
		return unavailable
	}
	return unavailable + 1
}
