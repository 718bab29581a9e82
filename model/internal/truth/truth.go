// Package truth keeps what is really so in a run, whatever any component believes:
// what each source wants where, who owns what, and what the runtimes run. It judges
// nothing, and shares no logic with the components.
package truth

import (
	"iter"
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/cloud"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// State follows one run. Its listeners are called in the order of their addition,
// after it has taken the news in.
type State struct {
	Kernel *sim.Kernel
	Store  *api.Store
	Cloud  *cloud.Cloud
	// Bars, unless nil, reports whether a rule that has no model may keep a pod off a node.
	Bars func(*api.Pod, *api.Node) bool
	// InPlace is set if kubelets restart a container only for a new image, and not for any edit of its pod.
	InPlace bool

	pods         api.Table[*Pod]
	nodes        map[string]*Node
	byUID        map[api.UID]*Workload
	byKey        api.Map[*Workload]    // the latest of each name
	endpoints    api.Table[*endpoints] // by Service
	antiAffinity antiAffinity

	write      Write // the one that listeners are being told of
	onWrite    listeners[*Write]
	onManifest listeners[ManifestWrite]
	onInstance listeners[*Instance]
	onKill     listeners[Kill]
	onKubelet  listeners[*Node]
	onCrash    listeners[Crash]
	onBalancer listeners[*api.Key]

	onRejection  listeners[Rejection]
	onDelivery   listeners[Delivery]
	onCorruption listeners[*api.Pod]
	onFreshStart listeners[string]
}

// few is the room that a short list starts with.
const few = 4

type listeners[News any] []func(News)

func (l listeners[News]) tell(news News) {
	for _, listen := range l {
		listen(news)
	}
}

// New starts to follow an empty store.
func New(k *sim.Kernel, store *api.Store, c *cloud.Cloud) *State {
	s := &State{Kernel: k, Store: store, Cloud: c, nodes: map[string]*Node{}, onWrite: make(listeners[*Write], 0, 2*few)}
	store.Observe(func(by api.Author, change *api.Change) { s.onWrite.tell(s.record(by, change)) })
	return s
}

// OnBalancer has fn told whose load balancers may have changed.
func (s *State) OnBalancer(fn func(service *api.Key)) {
	s.onBalancer = append(s.onBalancer, fn)
	s.Cloud.Changed = s.onBalancer.tell
}

// All yields the objects of a kind that the store has.
func All[T api.Object](s *State, kind spec.Kind) iter.Seq[T] {
	return func(yield func(T) bool) {
		// Asking the store for a topic would make one, and the collector watches all that there are.
		topics := s.Store.Topics()
		i := slices.IndexFunc(topics, func(t *api.Topic) bool { return t.Kind == kind })
		if i < 0 {
			return
		}
		for _, key := range topics[i].Keys() {
			if object, ok := s.Store.Get(key).(T); ok && !yield(object) {
				return
			}
		}
	}
}

// OnWrite has fn told of every write to the store. The Write is valid during the call only.
func (s *State) OnWrite(fn func(*Write)) { s.onWrite = append(s.onWrite, fn) }

// OnManifest has fn told of every write to a static pod's manifest.
func (s *State) OnManifest(fn func(ManifestWrite)) { s.onManifest = append(s.onManifest, fn) }

// OnInstance has fn told of every change to a container.
func (s *State) OnInstance(fn func(*Instance)) { s.onInstance = append(s.onInstance, fn) }

// OnKill has fn told whenever a kubelet stops or rejects an instance that was up.
func (s *State) OnKill(fn func(Kill)) { s.onKill = append(s.onKill, fn) }

// OnKubeletStart has fn told of each new life of a kubelet, before it does anything.
func (s *State) OnKubeletStart(fn func(*Node)) { s.onKubelet = append(s.onKubelet, fn) }

// OnCrash has fn told whenever a process ends by itself.
func (s *State) OnCrash(fn func(Crash)) { s.onCrash = append(s.onCrash, fn) }

// Crash is the end of a process that nothing killed.
type Crash struct {
	Process string
	// How is a phrase such as "exited with status 1", and Site the function, file and line.
	How, Site string
}

// Crashed notes that a process has ended by itself.
func (s *State) Crashed(c Crash) { s.onCrash.tell(c) }

// Write is a change to the store, with what it means for the workloads.
type Write struct {
	By api.Author
	*api.Change
	// Workload is the record of the object that was written, if it is one.
	Workload *Workload
	// Before and After are how a pod counted on each side of the write. They are
	// zero for any other object.
	Before, After Replica
	// Service is the one whose endpoints were written, if any were.
	Service *api.Key

	left *Workload // the parent that Workload has just lost
}

// Replica is a version of a pod, as its controller ought to count it.
type Replica struct {
	// Pod is nil if there is none, and Owner if no workload controls it.
	Pod           *api.Pod
	Owner         *Workload
	Active, Ready bool
}

// ByKeeper reports whether the controller that answers for w, which may be nil,
// made the write.
func (write *Write) ByKeeper(w *Workload) bool { return w != nil && write.By.Name == w.kind.keeper }

// BeganDeletion reports whether the write is the first to delete its object.
func (write *Write) BeganDeletion() bool {
	return write.Old != nil && !write.Old.Metadata().Deleting() && (write.New == nil || write.New.Metadata().Deleting())
}

// Evicts reports whether the write is the first to delete a pod, through the Eviction API or for a taint.
func (write *Write) Evicts() bool {
	return write.Before.Pod != nil && write.BeganDeletion() && (write.By.Evicts || write.By.Name == spec.TaintEvictionController)
}

func (s *State) record(by api.Author, change *api.Change) *Write {
	s.write = Write{By: by, Change: change}
	if record := kindOf(change.Key).record; record != nil {
		record(s, &s.write)
	}
	return &s.write
}

// Seed stores an object as part of the start. Owners come before what they own.
func (s *State) Seed(object api.Object) {
	s.Store.Seed(object)
	write := s.record(api.Author{}, &api.Change{Key: object.Metadata().Key, New: object})
	if write.Service != nil {
		e := s.endpointsOf(write.Service)
		e.minReady = e.ready
	}
	for w := s.Owner(object); w != nil; w = w.Parent {
		w.minReady = w.ready
	}
}

// Restart makes the present the start, from which summaries count.
func (s *State) Restart() {
	for _, w := range s.byUID { //maporder:ok each is changed by itself
		w.minReady, w.peakPods, w.created, w.deleted, w.scaleWrites = w.ready, w.active, 0, 0, nil
		w.peakRunning, w.evicted = w.running, 0
	}
	for _, e := range s.endpoints.Values() {
		if e != nil {
			e.minReady = e.ready
		}
	}
}
