package truth

import (
	"slices"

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
	fields: []spec.Field{spec.FieldRunning, spec.FieldReady, spec.FieldStarts, spec.FieldImages},
	summarise: func(s *State, key *api.Key, sum *Summary) {
		pod := s.Pod(key)
		sum.Starts, sum.Ready = pod.starts, sum.addRunning(pod)
	},
}

// Pod is everything that has gone by one pod name.
type Pod struct {
	Key *api.Key
	// Static is the manifest of that name, or nil, and Source is where it is.
	Static *api.Pod
	Source spec.Source
	// Instances are the containers that the runtimes list.
	Instances []*Instance
	// Rejected is the latest UID that a kubelet refused, or saw finish by itself, and has not run since.
	Rejected api.UID

	starts int
	place  int // in its controller's pods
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

// WriteManifest notes that a static pod's manifest is now pod, or is gone.
func (s *State) WriteManifest(key *api.Key, source spec.Source, pod *api.Pod) {
	record := s.Pod(key)
	write := ManifestWrite{Old: record.Static, New: pod, Source: source}
	record.Static, record.Source = pod, source
	s.onManifest.tell(write)
}

func (s *State) replica(object api.Object) Replica {
	pod := api.As[*api.Pod](object)
	if pod == nil {
		return Replica{}
	}
	return Replica{Pod: pod, Owner: s.Owner(pod), Active: pod.Active(), Ready: pod.Active() && pod.Status.Ready()}
}

func recordPod(s *State, write *Write) {
	write.Before, write.After = s.replica(write.Old), s.replica(write.New)
	was, is := &write.Before, &write.After
	if was.Owner != is.Owner {
		s.movePod(s.Pod(write.Key), was, is)
		was.Owner.count(-number(was.Active), -number(was.Ready))
		is.Owner.count(number(is.Active), number(is.Ready))
	} else if is.Owner != nil {
		is.Owner.pods[s.Pod(write.Key).place] = is.Pod
		is.Owner.count(number(is.Active)-number(was.Active), number(is.Ready)-number(was.Ready))
	}
	if write.Old == nil && write.ByKeeper(is.Owner) {
		for w := is.Owner; w != nil; w = w.Parent {
			w.created++
		}
	}
	if write.ByKeeper(was.Owner) && write.BeganDeletion() {
		for w := was.Owner; w != nil; w = w.Parent {
			w.deleted++
		}
	}
}

func (s *State) movePod(record *Pod, was, is *Replica) {
	if from := was.Owner; from != nil {
		last := from.pods[len(from.pods)-1]
		from.pods[record.place], s.Pod(last.Key).place = last, record.place
		from.pods = from.pods[:len(from.pods)-1]
		if is.Pod != nil {
			from.members = slices.DeleteFunc(from.members, func(p *Pod) bool { return p == record })
		}
	}
	if to := is.Owner; to != nil {
		record.place, to.pods, to.members = len(to.pods), append(to.pods, is.Pod), append(to.members, record)
	}
}

func number(b bool) int {
	if b {
		return 1
	}
	return 0
}
