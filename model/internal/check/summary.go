package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// Summary is how an object stands. Which fields apply depends on its Kind.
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

// Summary sums up the object of that name, whether or not it still exists.
func (j *Judge) Summary(key *api.Key) Summary {
	s := Summary{Kind: key.Kind, Images: map[string]int{}, Revisions: map[int]int{}}
	switch w := j.Workload(key); {
	case key.Kind == spec.KindPod:
		pod := j.Pod(key)
		s.Starts, s.Ready = pod.starts, s.addRunning(pod)
	case key.Kind == spec.KindService:
		for _, b := range j.world.Balancers() {
			if b.Service == key {
				s.Balancers++
			}
		}
	case w != nil:
		s.addWorkload(w)
	}
	return s
}

// addRunning counts a pod's instances in, and returns how many are ready.
func (s *Summary) addRunning(pod *Pod) (ready int) {
	for _, i := range pod.Instances {
		if i.Started {
			s.Running++
			s.Images[i.Pod.Template.Image]++
		}
		if i.Ready {
			ready++
		}
	}
	return ready
}

func (s *Summary) addWorkload(w *Workload) {
	s.Ready, s.MinReady, s.PeakPods, s.Created, s.Deleted = w.ready, w.minReady, w.peakPods, w.created, w.deleted
	s.ScaleWrites = slices.Clone(w.scaleWrites)
	switch o := w.Object.(type) {
	case *api.ReplicaSet:
		s.Replicas = o.Replicas
	case *api.Deployment:
		s.Replicas = o.Spec.Replicas
	}
	for _, set := range append([]*Workload{w}, w.Sets...) {
		for _, pod := range set.members {
			s.addRunning(pod)
		}
	}
	for _, rs := range w.sets {
		s.Revisions[rs.Revision] += rs.Replicas
	}
}

// Expect is the invariant "expect".
func (j *Judge) Expect(line int, e spec.Expect) {
	s := j.Summary(j.store.Key(e.Object))
	var wanted, found []string
	for _, want := range e.Wants {
		if name, w, have := s.compare(want); w != have {
			wanted, found = append(wanted, name+" "+w), append(found, name+" "+have)
		}
	}
	if len(wanted) == 0 {
		return
	}
	where := "an expect step"
	if line > 0 {
		where = fmt.Sprintf("line %d", line)
	}
	j.report(Finding{
		Invariant: spec.Expectation, Actor: "scenario", Object: e.Object.String(),
		Class:   fmt.Sprintf("%s has %s", e.Object, strings.Join(found, ", ")),
		Message: fmt.Sprintf("%s expects %s to have %s, but it has %s", where, e.Object, strings.Join(wanted, ", "), strings.Join(found, ", ")),
	})
}

func (s *Summary) compare(want spec.Want) (name, wanted, have string) {
	switch w := want.(type) {
	case spec.WantImage:
		return "images." + w.Image, fmt.Sprint(w.Count), fmt.Sprint(s.Images[w.Image])
	case spec.WantRevision:
		return fmt.Sprintf("revisions.%d", w.Revision), fmt.Sprint(w.Replicas), fmt.Sprint(s.Revisions[w.Revision])
	case spec.WantScaleWrites:
		return string(spec.FieldScaleWrites), fmt.Sprint([][2]int(w)), fmt.Sprint(s.ScaleWrites)
	case spec.WantCount:
		return string(w.Field), fmt.Sprint(w.Count), fmt.Sprint(map[spec.Field]int{
			spec.FieldReplicas: s.Replicas, spec.FieldRunning: s.Running, spec.FieldReady: s.Ready, spec.FieldStarts: s.Starts,
			spec.FieldMinReady: s.MinReady, spec.FieldPeakPods: s.PeakPods, spec.FieldCreated: s.Created,
			spec.FieldDeleted: s.Deleted, spec.FieldBalancers: s.Balancers,
		}[w.Field])
	}
	panic(fmt.Sprintf("check: unknown want %T", want))
}

func formatCounts[K cmp.Ordered](counts map[K]int) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%v: %d", key, counts[key]))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
