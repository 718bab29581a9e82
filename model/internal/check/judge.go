// Package check holds the invariants. They read the true state, change nothing,
// and share no logic with the components that they judge.
package check

import (
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Finding is one breach of an invariant.
type Finding struct {
	Invariant     spec.Invariant
	Actor, Object string
	// Class says in what way the invariant broke, in words that do not vary with
	// the seed.
	Class           string
	Message         string
	Believed, Truth string
	// Related names other objects whose events bear on the finding.
	Related []string
	// Clues are events that belong in its story, whatever its chain of causes.
	Clues []sim.EventID
	// At is set by whoever receives the finding.
	At time.Duration
}

// World is the true state outside the store, and the few facts about components
// that the invariants' definitions name.
type World interface {
	// Serves reports whether a node has a kubelet with an API source.
	Serves(node string) bool
	// Balancers lists the cloud's load balancers.
	Balancers() []api.Balancer
	// Caches lists the informers' caches.
	Caches() []Cache
	// Calm reports whether no fault is active and every informer is current.
	Calm() bool
	// Retrying reports whether a key is in a controller's retry back-off.
	Retrying(*api.Key) bool
}

// Cache is one informer's cache.
type Cache interface {
	Feed() string
	Topic() *api.Topic
	Get(*api.Key) api.Object
}

// Judge checks every invariant as a run goes.
type Judge struct {
	*Census
	kernel *sim.Kernel
	world  World
	report func(Finding)

	stalls stallWatch
	// unsettled holds the workloads with entitlements or allowances to lapse.
	unsettled []*Workload
	// convergedAt, unless zero, is the step before which all was last found at its goal.
	convergedAt int64
}

// NewJudge returns a judge of an empty cluster. Tell its Census of what is there
// at the start.
func NewJudge(k *sim.Kernel, store *api.Store, world World, stallLimit time.Duration, report func(Finding)) *Judge {
	j := &Judge{Census: newCensus(store), kernel: k, world: world, report: report}
	j.stalls = stallWatch{judge: j, limit: stallLimit}
	store.Observe(j.written)
	return j
}

func (j *Judge) written(by api.Author, change *api.Change) {
	switch change.Object().(type) {
	case *api.Pod:
		p := j.podChange(by, change)
		j.recordPod(&p)
		j.podWithdrawn(p.old, p.pod)
		j.podCounted(&p)
		if p.pod != nil && p.pod.Node == "" {
			j.stalls.suspect(p.pod.Key, false)
		}
	case *api.ReplicaSet:
		w, old, rs := j.recordWorkload(by, change), api.As[*api.ReplicaSet](change.Old), api.As[*api.ReplicaSet](change.New)
		j.replicasChanged(w, old, rs)
		j.checkBounds(by, old, rs)
		j.stalls.suspectFamily(w, by.Name == spec.DeploymentController)
	case *api.Deployment:
		j.stalls.suspect(j.recordWorkload(by, change).Key, false)
	case *api.Service:
		j.stalls.suspect(change.Key, false)
	}
}

// Changed implements [cri.Observer].
func (j *Judge) Changed(node string, c *cri.Container) { j.containerChanged(node, c) }

// Lapse forgets the entitlements that workloads at their goal have not used. Call
// it when the controllers are idle.
func (j *Judge) Lapse() {
	kept := j.unsettled[:0]
	for _, w := range j.unsettled {
		if rs := api.As[*api.ReplicaSet](w.Object); rs != nil && rs.Replicas != w.active {
			kept = append(kept, w)
			continue
		}
		w.mayCreate, w.mayDelete, w.mishaps, w.listed = 0, 0, 0, false
	}
	j.unsettled = kept
}

func (j *Judge) unsettle(w *Workload) {
	if !w.listed {
		w.listed, j.unsettled = true, append(j.unsettled, w)
	}
}

func kubeletOf(node string) string { return "kubelet/" + node }
