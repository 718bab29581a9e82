package truth

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// Summary is how an object stands. [Fields] says which of its fields apply.
type Summary struct {
	Kind                             spec.Kind
	Replicas, Running, Ready, Starts int
	Images                           map[string]int
	MinReady, PeakPods               int
	Created, Deleted                 int
	Revisions                        map[int]int
	ScaleWrites                      [][2]int
	Balancers                        int

	Phase, Reason, Node               string
	APIReady, Exists                  bool
	PeakRunning, Terminating, Evicted int
	Succeeded, Failed                 int
	Complete                          bool
	// NodeReady is a Node's field ready.
	NodeReady               bool
	Pods                    int
	Endpoints, MinEndpoints int
	DisruptionsAllowed      int
}

// Fields lists those that the summaries of a kind have: none, if it has no summary.
// The list is shared.
func Fields(name spec.Kind) []spec.Field { return kindNamed(name).fields }

// values reads each field as JSON gives it.
var values = map[spec.Field]func(*Summary) any{
	spec.FieldReplicas:           func(s *Summary) any { return s.Replicas },
	spec.FieldRunning:            func(s *Summary) any { return s.Running },
	spec.FieldStarts:             func(s *Summary) any { return s.Starts },
	spec.FieldImages:             func(s *Summary) any { return s.Images },
	spec.FieldMinReady:           func(s *Summary) any { return s.MinReady },
	spec.FieldPeakPods:           func(s *Summary) any { return s.PeakPods },
	spec.FieldCreated:            func(s *Summary) any { return s.Created },
	spec.FieldDeleted:            func(s *Summary) any { return s.Deleted },
	spec.FieldRevisions:          func(s *Summary) any { return s.Revisions },
	spec.FieldScaleWrites:        func(s *Summary) any { return append([][2]int{}, s.ScaleWrites...) },
	spec.FieldBalancers:          func(s *Summary) any { return s.Balancers },
	spec.FieldPhase:              func(s *Summary) any { return s.Phase },
	spec.FieldReason:             func(s *Summary) any { return s.Reason },
	spec.FieldNode:               func(s *Summary) any { return s.Node },
	spec.FieldAPIReady:           func(s *Summary) any { return s.APIReady },
	spec.FieldExists:             func(s *Summary) any { return s.Exists },
	spec.FieldPeakRunning:        func(s *Summary) any { return s.PeakRunning },
	spec.FieldTerminating:        func(s *Summary) any { return s.Terminating },
	spec.FieldEvicted:            func(s *Summary) any { return s.Evicted },
	spec.FieldSucceeded:          func(s *Summary) any { return s.Succeeded },
	spec.FieldFailed:             func(s *Summary) any { return s.Failed },
	spec.FieldComplete:           func(s *Summary) any { return s.Complete },
	spec.FieldPods:               func(s *Summary) any { return s.Pods },
	spec.FieldEndpoints:          func(s *Summary) any { return s.Endpoints },
	spec.FieldMinEndpoints:       func(s *Summary) any { return s.MinEndpoints },
	spec.FieldDisruptionsAllowed: func(s *Summary) any { return s.DisruptionsAllowed },
	spec.FieldReady: func(s *Summary) any {
		if s.Kind == spec.KindNode {
			return s.NodeReady
		}
		return s.Ready
	},
}

// Value is a field as JSON gives it.
func (s *Summary) Value(field spec.Field) any { return values[field](s) }

// Count is the value of a field that is a single number, or else zero.
func (s *Summary) Count(field spec.Field) int {
	n, _ := s.Value(field).(int)
	return n
}

// Summary sums up the object of that name, whether or not it still exists.
func (s *State) Summary(key *api.Key) Summary {
	return s.fill(key, Summary{Images: map[string]int{}, Revisions: map[int]int{}})
}

// Brief is Summary without Images, which alone takes a look at each of a workload's pods.
func (s *State) Brief(key *api.Key) Summary { return s.fill(key, Summary{}) }

func (s *State) fill(key *api.Key, sum Summary) Summary {
	sum.Kind = key.Kind
	if summarise := kindOf(key).summarise; summarise != nil {
		summarise(s, key, &sum)
	}
	return sum
}

// addImages counts in the running instances of some pods, if the summary is to have Images.
func (s *Summary) addImages(pods ...*Pod) {
	if s.Images == nil {
		return
	}
	for _, pod := range pods {
		for _, i := range pod.Instances {
			if i.Started {
				s.Images[i.Pod.Template.Image]++
			}
		}
	}
}

var workloadFields = []spec.Field{
	spec.FieldReplicas, spec.FieldRunning, spec.FieldReady, spec.FieldImages,
	spec.FieldMinReady, spec.FieldPeakPods, spec.FieldCreated, spec.FieldDeleted,
	spec.FieldTerminating, spec.FieldPeakRunning, spec.FieldEvicted,
}

func summariseWorkload(s *State, key *api.Key, sum *Summary) {
	w := s.Workload(key)
	if w == nil {
		return
	}
	sum.Replicas, sum.Running, sum.Ready, sum.Terminating = s.Goal(w.Object), w.running, w.ready, w.terminating
	sum.MinReady, sum.PeakPods, sum.PeakRunning = w.minReady, w.peakPods, w.peakRunning
	sum.Created, sum.Deleted, sum.Evicted = w.created, w.deleted, w.evicted
	sum.addImages(w.members...)
	for _, child := range w.Children {
		sum.addImages(child.members...)
	}
}

// OnChange has fn called after whatever may have changed the summary of an object.
func (s *State) OnChange(key *api.Key, fn func()) {
	tellIf := func(concerned bool) {
		if concerned {
			fn()
		}
	}
	s.OnWrite(func(w *Write) { tellIf(w.concerns(key) || (key.Kind == spec.KindPod && w.Key == s.Published(key))) })
	s.OnManifest(func(w ManifestWrite) { tellIf(w.Pod().Key == key) })
	s.OnInstance(func(i *Instance) { tellIf(i.Pod.Key == key || s.Pod(i.Pod.Key).owner.within(key)) })
	s.OnBalancer(func(service *api.Key) { tellIf(service == key) })
}

func (w *Write) concerns(key *api.Key) bool {
	if pod := api.As[*api.Pod](w.Object()); pod != nil && key.Kind == spec.KindNode {
		return pod.Node == key.Name
	}
	if w.Key.Kind == spec.KindNode && key.Kind == spec.KindDaemonSet {
		return true
	}
	return w.Key == key || w.Service == key || w.Workload.within(key) || w.left.within(key) ||
		w.Before.Owner.within(key) || w.After.Owner.within(key)
}
