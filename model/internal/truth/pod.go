package truth

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

const bindPod Task = "found a node for"

var podKind = kind{
	keeper: spec.Scheduler,
	record: recordPod,
	mayOwe: func(change *api.Change) bool { return change.New != nil && api.As[*api.Pod](change.New).Node == "" },
	due: func(s *State, object api.Object) Task {
		if pod := api.As[*api.Pod](object); pod.Node == "" && pod.Active() && s.fitsSomewhere(pod) {
			return bindPod
		}
		return ""
	},
	fields: []spec.Field{
		spec.FieldRunning, spec.FieldReady, spec.FieldStarts, spec.FieldImages,
		spec.FieldPhase, spec.FieldReason, spec.FieldNode, spec.FieldAPIReady, spec.FieldExists, spec.FieldPeakRunning,
	},
	summarise: summarisePod,
}

var phaseNames = [...]corev1.PodPhase{
	api.Pending: corev1.PodPending, api.Running: corev1.PodRunning, api.Succeeded: corev1.PodSucceeded, api.Failed: corev1.PodFailed,
}

func summarisePod(s *State, key *api.Key, sum *Summary) {
	record := s.Pod(key)
	sum.Running, sum.PeakRunning, sum.Starts, sum.Exists = int(record.running), int(record.peakRunning), int(record.starts), s.Exists(key)
	sum.addImages(record)
	for _, i := range record.Instances {
		sum.Ready += number(i.Ready)
	}
	if pod := api.As[*api.Pod](s.Store.Get(s.Published(key))); pod != nil {
		sum.Phase, sum.Reason = string(phaseNames[pod.Status.Phase]), string(pod.Status.Reason)
		sum.Node, sum.APIReady = pod.Node, pod.Status.Ready()
	}
}

// Pod is everything that has gone by one pod name.
type Pod struct {
	Key *api.Key
	// Static is the manifest of that name, or nil, and Source is where it is.
	Static *api.Pod
	Source spec.Source
	// Instances are the containers that the runtimes list.
	Instances []*Instance
	// Rejected is the latest UID that a kubelet refused, or saw finish, and has not run since.
	Rejected api.UID
	// Refused says that it was refused and, if it is static, by its kubelet's present life. The next may admit it.
	Refused bool

	// counterpart joins the name of a static pod and that of its latest mirror.
	counterpart *Pod
	// owner controls the pod of this name or, if that has been removed, did at the last.
	owner *Workload
	place int32 // in its controller's pods

	starts, running, peakRunning int32
}

// Pod returns the record of a pod name.
func (s *State) Pod(key *api.Key) *Pod {
	slot := s.pods.At(key)
	if *slot == nil {
		*slot = &Pod{Key: key}
	}
	return *slot
}

// Static is the manifest of that name, or nil.
func (s *State) Static(key *api.Key) *api.Pod {
	if key.Kind != spec.KindPod {
		return nil
	}
	return s.Pod(key).Static
}

// Exists reports whether the store or a static source has an object of that name.
func (s *State) Exists(key *api.Key) bool { return s.Store.Get(key) != nil || s.Static(key) != nil }

// Assigned is the version of a pod name that its source wants run, or nil.
func (s *State) Assigned(key *api.Key) *api.Pod {
	if static := s.Pod(key).Static; static != nil {
		return static
	}
	if pod := api.As[*api.Pod](s.Store.Get(key)); pod != nil && pod.Active() && pod.Node != "" && pod.Mirrors == 0 {
		return pod
	}
	return nil
}

// ManifestWrite is a change to a static pod. Old is nil if the manifest is new, and
// New if it has been removed.
type ManifestWrite struct {
	Old, New *api.Pod
	// Source holds both, and they name one node: a pod moves by being removed first.
	Source spec.Source
}

// Pod is the new version or, for a removal, the last one.
func (w ManifestWrite) Pod() *api.Pod { return cmp.Or(w.New, w.Old) }

// WriteManifest notes that a static pod's manifest is now pod, or is gone.
func (s *State) WriteManifest(key *api.Key, source spec.Source, pod *api.Pod) {
	record := s.Pod(key)
	write := ManifestWrite{Old: record.Static, New: pod, Source: source}
	record.Static, record.Source = pod, source
	if n := s.nodes[write.Pod().Node]; n != nil {
		n.statics = slices.DeleteFunc(n.statics, func(static *api.Pod) bool { return static == write.Old })
		if pod != nil {
			n.statics = append(n.statics, pod)
		}
	}
	s.onManifest.tell(write)
}

func (s *State) replica(object api.Object) Replica {
	pod := api.As[*api.Pod](object)
	if pod == nil {
		return Replica{}
	}
	return Replica{Pod: pod, Owner: s.Owner(pod), Active: pod.Active(), Ready: pod.Active() && pod.Status.Ready()}
}

func (r *Replica) tally() tally {
	terminating := r.Pod != nil && r.Pod.Deleting() && !r.Pod.Status.Phase.Terminal()
	return tally{active: number(r.Active), ready: number(r.Ready), terminating: number(terminating)}
}

func recordPod(s *State, write *Write) {
	s.antiAffinity.record(write.Change)
	write.Before, write.After = s.replica(write.Old), s.replica(write.New)
	was, is, record := &write.Before, &write.After, s.Pod(write.Key)
	if write.Old == nil && is.Pod.Mirrors != 0 {
		s.pairMirror(record, is.Pod)
	}
	if is.Pod != nil {
		record.join(is.Owner)
	}
	if was.Owner != is.Owner {
		s.movePod(record, was, is)
		was.Owner.count(tally{}, was.tally())
		is.Owner.count(is.tally(), tally{})
	} else if is.Owner != nil {
		is.Owner.pods[record.place] = is.Pod
		is.Owner.count(is.tally(), was.tally())
	}
	if write.Old == nil && write.ByKeeper(is.Owner) {
		for w := is.Owner; w != nil; w = w.Parent {
			w.created++
		}
	}
	if w := was.Owner; w != nil && was.Active && !is.Active && (is.Pod == nil || is.Pod.Status.Phase != api.Succeeded) {
		w.failures, w.failedAt = w.failures+1, write.At
	}
	if write.BeganDeletion() {
		for w := was.Owner; w != nil; w = w.Parent {
			w.deleted, w.evicted = w.deleted+number(write.ByKeeper(was.Owner)), w.evicted+number(write.Evicts())
		}
	}
}

func (s *State) movePod(record *Pod, was, is *Replica) {
	if from := was.Owner; from != nil {
		last := from.pods[len(from.pods)-1]
		from.pods[record.place], s.Pod(last.Key).place = last, record.place
		from.pods = from.pods[:len(from.pods)-1]
	}
	if to := is.Owner; to != nil {
		record.place, to.pods = int32(len(to.pods)), append(to.pods, is.Pod)
	}
}

// join has a pod name's instances count for a workload, or for none.
func (p *Pod) join(owner *Workload) {
	if p.owner == owner {
		return
	}
	running := tally{running: int(p.running)}
	if p.owner != nil {
		p.owner.members = slices.DeleteFunc(p.owner.members, func(member *Pod) bool { return member == p })
		p.owner.count(tally{}, running)
	}
	p.owner = owner
	if owner != nil {
		owner.members = append(owner.members, p)
		owner.count(running, tally{})
	}
}

func number(b bool) int {
	if b {
		return 1
	}
	return 0
}
