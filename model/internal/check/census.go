package check

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/slab"
	"example.com/simrun/scenarios/spec"
)

// Census indexes the true state, and keeps the counts that summaries report.
type Census struct {
	store *api.Store
	pods  api.Table[*Pod]
	byUID map[api.UID]*Workload
	byKey api.Map[*Workload] // the latest of each name
	nodes api.ByNode[*node]

	podMemory      slab.Of[Pod]
	instanceMemory slab.Of[Instance]
}

// Pod is everything that has gone by one pod name.
type Pod struct {
	Key *api.Key
	// Static is the manifest of that name, or nil, and Source is where it is.
	Static *api.Pod
	Source spec.Source
	// Instances are the containers that the runtimes list.
	Instances []*Instance

	starts   int
	rejected api.UID      // the latest UID that was refused and has not run since
	place    int          // in its controller's pods
	room     [1]*Instance // for the usual number of Instances
}

// Instance is a container on a node.
type Instance struct {
	*cri.Container
	Node    string
	counted bool // among its pod's starts
	judged  bool // it has been stopped or rejected before
}

type node struct {
	instances []*Instance
	// excuses counts, by pod name, the withdrawals not yet acted on.
	excuses map[*api.Key]int
}

// Workload is one ReplicaSet, ReplicationController or Deployment.
type Workload struct {
	Key *api.Key
	uid api.UID
	// Object is nil once it has been removed.
	Object api.Object
	// Parent is the Deployment that controls it, and Sets are those it controls.
	Parent *Workload
	Sets   []*Workload

	pods    []*api.Pod // in the store now
	members []*Pod     // those, and the ones that left by being removed

	active, ready      int
	minReady, peakPods int
	created, deleted   int
	scaleWrites        [][2]int

	// mayCreate and mayDelete are the controller's entitlements, such that
	// active + mayCreate - mayDelete is always the spec's replicas.
	mayCreate, mayDelete int
	// mishaps counts the ready pods lost other than by a scale-down.
	mishaps int
	listed  bool
}

func newCensus(store *api.Store) *Census {
	return &Census{store: store}
}

// Pod returns the record of a pod name.
func (c *Census) Pod(key *api.Key) *Pod {
	slot := c.pods.At(key)
	if *slot == nil {
		pod := c.podMemory.New()
		pod.Key, pod.Instances, *slot = key, pod.room[:0], pod
	}
	return *slot
}

// Workload returns the latest workload of that name, or nil.
func (c *Census) Workload(key *api.Key) *Workload { return c.byKey.Get(key) }

// Owner returns the workload that controls an object, or nil.
func (c *Census) Owner(object api.Object) *Workload { return c.owner(object.Metadata()) }

func (c *Census) owner(m *api.Meta) *Workload {
	owner := m.Controller()
	if owner.Key == nil {
		return nil
	}
	return c.find(owner.Key, owner.UID)
}

// workloadOf returns the record of a ReplicaSet or a Deployment.
func (c *Census) workloadOf(m *api.Meta) *Workload { return c.find(m.Key, m.UID) }

// find goes by the UID. The name is only a short cut.
func (c *Census) find(key *api.Key, uid api.UID) *Workload {
	if w := c.byKey.Get(key); w != nil && w.uid == uid {
		return w
	}
	return c.byUID[uid]
}

func (c *Census) node(name string) *node {
	n := c.nodes.Get(name)
	if n == nil {
		n = &node{}
		c.nodes.Add(name, n)
	}
	return n
}

// Seed notes an object of the start. Owners come before what they own.
func (c *Census) Seed(object api.Object) {
	switch change := api.Initial(object); object.(type) {
	case *api.Pod:
		p := c.podChange(api.Author{}, change)
		c.recordPod(&p)
	case *api.ReplicaSet, *api.Deployment:
		c.recordWorkload(api.Author{}, change)
	}
	for w := c.Owner(object); w != nil; w = w.Parent {
		w.minReady = w.ready
	}
}

// Ready counts a workload's ready pods, terminating ones left out.
func (w *Workload) Ready() int { return w.ready }

// ActivePods lists the active pods of a workload, or of its ReplicaSets.
func (w *Workload) ActivePods() (pods []*api.Pod) {
	for _, pod := range w.pods {
		if pod.Active() {
			pods = append(pods, pod)
		}
	}
	for _, set := range w.Sets {
		pods = append(pods, set.ActivePods()...)
	}
	return pods
}

func (c *Census) recordWorkload(by api.Author, change *api.Change) *Workload {
	m := change.Object().Metadata()
	w := c.workloadOf(m)
	if w == nil {
		if c.byUID == nil {
			c.byUID = map[api.UID]*Workload{}
		}
		w = &Workload{Key: m.Key, uid: m.UID}
		if rs := api.As[*api.ReplicaSet](change.New); rs != nil {
			const mostRoom = 256 // a user's process can ask for any number
			room := min(max(rs.Replicas, 0), mostRoom)
			w.pods, w.members = make([]*api.Pod, 0, room), make([]*Pod, 0, room)
		}
		c.byUID[m.UID], *c.byKey.At(m.Key) = w, w
	}
	w.Object = change.New
	if parent := c.Owner(change.Object()); parent != w.Parent {
		if was := w.Parent; was != nil {
			was.Sets = slices.DeleteFunc(was.Sets, func(s *Workload) bool { return s == w })
			was.count(-w.active, -w.ready)
		}
		if w.Parent = parent; parent != nil {
			parent.Sets = append(parent.Sets, w)
			parent.count(w.active, w.ready)
		}
	}
	old, rs := api.As[*api.ReplicaSet](change.Old), api.As[*api.ReplicaSet](change.New)
	if by.Name == spec.DeploymentController && rs != nil && w.Parent != nil && (old == nil || old.Replicas != rs.Replicas) {
		w.Parent.scaleWrites = append(w.Parent.scaleWrites, [2]int{rs.Revision, rs.Replicas})
	}
	return w
}

// podChange is a write to a pod, as it bears on the counts.
type podChange struct {
	old, pod *api.Pod
	from, to *Workload // their controllers
	// Each of these is 0 or 1.
	wasActive, wasReady, isActive, isReady int
	byController                           bool
}

func (c *Census) podChange(by api.Author, change *api.Change) (p podChange) {
	p.old, p.pod, p.byController = api.As[*api.Pod](change.Old), api.As[*api.Pod](change.New), by.Name == spec.ReplicaSetController
	if p.old != nil {
		p.from = c.owner(&p.old.Meta)
		p.wasActive, p.wasReady = weigh(p.old)
	}
	if p.pod != nil {
		p.to = c.owner(&p.pod.Meta)
		p.isActive, p.isReady = weigh(p.pod)
	}
	return p
}

func (c *Census) recordPod(p *podChange) {
	if p.from != p.to {
		c.movePod(p.from, p.to, p.old, p.pod)
		p.from.count(-p.wasActive, -p.wasReady)
		p.to.count(p.isActive, p.isReady)
	} else if p.to != nil {
		p.to.pods[c.Pod(p.pod.Key).place] = p.pod
		p.to.count(p.isActive-p.wasActive, p.isReady-p.wasReady)
	}
	if !p.byController {
		return
	}
	for w := p.to; w != nil && p.old == nil; w = w.Parent {
		w.created++
	}
	for w := p.from; w != nil && beganDeletion(p.old, p.pod); w = w.Parent {
		w.deleted++
	}
}

func beganDeletion(old, pod *api.Pod) bool {
	return old != nil && !old.Deleting() && (pod == nil || pod.Deleting())
}

func (c *Census) movePod(from, to *Workload, old, pod *api.Pod) {
	if from != nil {
		record, last := c.Pod(old.Key), from.pods[len(from.pods)-1]
		from.pods[record.place], c.Pod(last.Key).place = last, record.place
		from.pods = from.pods[:len(from.pods)-1]
		if pod != nil {
			from.members = slices.DeleteFunc(from.members, func(p *Pod) bool { return p == record })
		}
	}
	if to != nil {
		record := c.Pod(pod.Key)
		record.place, to.pods, to.members = len(to.pods), append(to.pods, pod), append(to.members, record)
	}
}

func weigh(pod *api.Pod) (active, ready int) {
	switch {
	case !pod.Active():
		return 0, 0
	case pod.Status.Ready:
		return 1, 1
	}
	return 1, 0
}

// count adjusts the counts of w, which may be nil, and of its parent.
func (w *Workload) count(active, ready int) {
	for ; w != nil; w = w.Parent {
		w.active, w.ready = w.active+active, w.ready+ready
		w.minReady, w.peakPods = min(w.minReady, w.ready), max(w.peakPods, w.active)
	}
}

func (c *Census) containerChanged(name string, container *cri.Container) {
	pod := c.Pod(container.Pod.Key)
	instance := pod.instance(container)
	if instance == nil {
		instance = c.instanceMemory.New()
		instance.Container, instance.Node = container, name
		n := c.node(name)
		pod.Instances, n.instances = append(pod.Instances, instance), append(n.instances, instance)
		if pod.rejected == container.Pod.UID {
			pod.rejected = 0
		}
	}
	if container.Started && !instance.counted {
		instance.counted = true
		pod.starts++
	}
	if container.Gone {
		gone := func(i *Instance) bool { return i == instance }
		n := c.node(name)
		pod.Instances, n.instances = slices.DeleteFunc(pod.Instances, gone), slices.DeleteFunc(n.instances, gone)
	}
}

func (p *Pod) instance(c *cri.Container) *Instance {
	for _, i := range p.Instances {
		if i.Container == c {
			return i
		}
	}
	return nil
}

// Assigned is the version of a pod name that its source wants run, or nil.
func (c *Census) Assigned(key *api.Key) *api.Pod {
	if static := c.Pod(key).Static; static != nil {
		return static
	}
	if pod := api.As[*api.Pod](c.store.Get(key)); pod != nil && pod.Active() && pod.Node != "" && pod.Mirrors == 0 {
		return pod
	}
	return nil
}

// Wanted reports whether an instance's source still assigns its UID and spec to
// its node.
func (c *Census) Wanted(i *Instance) bool {
	pod := c.Assigned(i.Pod.Key)
	return pod != nil && pod.UID == i.Pod.UID && pod.Node == i.Node && pod.Template.Hash == i.Pod.Template.Hash
}
