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
}

// Fields lists those that the summaries of a kind have: none, if it has no summary.
// The list is shared.
func Fields(name spec.Kind) []spec.Field { return kindNamed(name).fields }

// Count is the value of a field that is a single number.
func (s *Summary) Count(field spec.Field) int {
	return map[spec.Field]int{
		spec.FieldReplicas: s.Replicas, spec.FieldRunning: s.Running, spec.FieldReady: s.Ready, spec.FieldStarts: s.Starts,
		spec.FieldMinReady: s.MinReady, spec.FieldPeakPods: s.PeakPods, spec.FieldCreated: s.Created,
		spec.FieldDeleted: s.Deleted, spec.FieldBalancers: s.Balancers,
	}[field]
}

// Summary sums up the object of that name, whether or not it still exists.
func (s *State) Summary(key *api.Key) Summary {
	sum := Summary{Kind: key.Kind, Images: map[string]int{}, Revisions: map[int]int{}}
	if summarise := kindOf(key).summarise; summarise != nil {
		summarise(s, key, &sum)
	}
	return sum
}

// addRunning counts a pod's instances in, and returns how many are ready.
func (s *Summary) addRunning(pod *Pod) (ready int) {
	for _, i := range pod.Instances {
		if i.Started {
			s.Running++
			s.Images[i.Pod.Template.Image]++
		}
		ready += number(i.Ready)
	}
	return ready
}

var workloadFields = []spec.Field{
	spec.FieldReplicas, spec.FieldRunning, spec.FieldReady, spec.FieldImages,
	spec.FieldMinReady, spec.FieldPeakPods, spec.FieldCreated, spec.FieldDeleted,
}

func summariseWorkload(s *State, key *api.Key, sum *Summary) {
	w := s.Workload(key)
	if w == nil {
		return
	}
	sum.Replicas, sum.Ready, sum.MinReady = api.Replicas(w.Object), w.ready, w.minReady
	sum.PeakPods, sum.Created, sum.Deleted = w.peakPods, w.created, w.deleted
	for _, part := range append([]*Workload{w}, w.Children...) {
		for _, pod := range part.members {
			sum.addRunning(pod)
		}
	}
}
