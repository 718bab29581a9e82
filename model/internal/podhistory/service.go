package podhistory

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Level is a count, from a time on.
type Level struct {
	At    time.Duration
	Count int
}

// Gap is a time in which a pod had stopped, though it had been a ready endpoint. Its times
// are sim.Never until they come.
type Gap struct {
	Workload string
	// Withdrawn is when the last Service ceased to list it, which may be before it stopped.
	Stopped, Restarted, Withdrawn time.Duration
}

// service is the state behind History.Serving, Endpoints and Gaps.
type service struct {
	*recorder
	pods map[*api.Key]*backend
}

// backend is one pod.
type backend struct {
	uid      api.UID
	workload string
	// serves is set while it runs, is ready in the API, and is not terminating.
	runs, serves bool
	// listed counts the slices that have it as ready. withdrawn is when that last fell
	// to zero, and is negative if it never has.
	listed    int
	withdrawn time.Duration
	// gap is one more than the index of its open Gap, or zero.
	gap int
}

func (r *recorder) followService() {
	s, t := &service{recorder: r, pods: map[*api.Key]*backend{}}, r.truth
	r.Serving, r.Endpoints = map[string][]Level{}, map[string][]Level{}
	for pod := range truth.All[*api.Pod](t, spec.KindPod) {
		s.update(pod)
	}
	for slice := range truth.All[*api.EndpointSlice](t, api.KindEndpointSlice) {
		s.list(slice, +1)
	}
	t.OnInstance(func(i *truth.Instance) { s.update(i.Pod) })
	t.OnWrite(func(w *truth.Write) {
		if pod := api.As[*api.Pod](w.Object()); pod != nil {
			s.update(pod)
		}
		s.list(api.As[*api.EndpointSlice](w.New), +1)
		s.list(api.As[*api.EndpointSlice](w.Old), -1)
	})
}

func (s *service) now() time.Duration { return s.truth.Kernel.Elapsed() }

// count moves a level. Changes of one instant make one entry.
func (s *service) count(levels map[string][]Level, object string, by int) {
	l := levels[object]
	if len(l) == 0 {
		l = []Level{{}}
	}
	if last := l[len(l)-1]; last.At < s.now() {
		l = append(l, Level{At: s.now(), Count: last.Count})
	}
	l[len(l)-1].Count += by
	levels[object] = l
}

func (s *service) update(pod *api.Pod) {
	stored, b := api.As[*api.Pod](s.truth.Store.Get(pod.Key)), s.pods[pod.Key]
	if b == nil || (stored != nil && stored.UID != b.uid) {
		s.retire(b)
		b = &backend{uid: pod.UID, workload: workloadOf(s.truth, pod), withdrawn: -1}
		s.pods[pod.Key], s.Workloads[pod.Key.Path] = b, b.workload
	}
	runs := slices.ContainsFunc(s.truth.Pod(pod.Key).Instances, func(i *truth.Instance) bool { return i.Started && i.Pod.UID == b.uid })
	s.set(b, runs, runs && stored != nil && stored.Active() && stored.Status.Ready())
}

// retire makes way for a namesake. b may be nil.
func (s *service) retire(b *backend) {
	if b != nil {
		s.set(b, b.runs, false)
		s.withdraw(b)
	}
}

func (s *service) set(b *backend, runs, serves bool) {
	switch {
	case serves && !b.serves:
		s.count(s.Serving, b.workload, +1)
	case b.serves && !serves:
		s.count(s.Serving, b.workload, -1)
	}
	switch {
	case b.runs && !runs && b.listed > 0:
		s.Gaps = append(s.Gaps, Gap{Workload: b.workload, Stopped: s.now(), Restarted: sim.Never, Withdrawn: sim.Never})
		b.gap = len(s.Gaps)
	case b.runs && !runs && b.withdrawn >= 0:
		s.Gaps = append(s.Gaps, Gap{Workload: b.workload, Stopped: s.now(), Restarted: sim.Never, Withdrawn: b.withdrawn})
	case runs && b.gap > 0:
		s.Gaps[b.gap-1].Restarted, b.gap = s.now(), 0
	}
	b.runs, b.serves = runs, serves
}

func (s *service) withdraw(b *backend) {
	b.listed, b.withdrawn = 0, s.now()
	if b.gap > 0 {
		s.Gaps[b.gap-1].Withdrawn, b.gap = s.now(), 0
	}
}

// list counts a slice, which may be nil, in or out. A Service that lists pods which are not
// ready has asked for their traffic, and is left out.
func (s *service) list(slice *api.EndpointSlice, sign int) {
	if slice == nil || slice.Service == nil {
		return
	}
	if owner := api.As[*api.Service](s.truth.Store.Get(slice.Service)); owner == nil || owner.PublishNotReadyAddresses {
		return
	}
	s.count(s.Endpoints, slice.Service.Path, sign*slice.ReadyCount())
	for _, e := range slice.Endpoints {
		b := s.pods[e.Pod]
		if !e.Ready || b == nil || b.uid != e.UID {
			continue
		}
		b.listed += sign
		if b.listed == 0 {
			s.withdraw(b)
		}
	}
}
