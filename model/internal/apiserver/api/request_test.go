package api

import (
	"errors"
	"slices"
	"testing"

	"example.com/simrun/scenarios/spec"
)

func newPod(s *Store, name string) *Pod { return As[*Pod](s.Build(spec.Pod{Name: name})) }

// Each request, in turn, has its answer, and writes only if it changes something.
func TestRequestsAndPatches(t *testing.T) {
	s := newStore()
	pod, owner, rival := newPod(s, "web"), newPod(s, "owner"), newPod(s, "rival")
	pod.Hold("held")
	for _, p := range []*Pod{pod, owner, rival} {
		s.Seed(p)
	}
	status := func(phase Phase) Request { return PatchOf(&pod.Meta, &SetPodStatus{PodStatus{Phase: phase}}) }
	for _, c := range []struct {
		shows   string
		request Request
		writes  bool
		err     error
	}{
		{"get", Get(pod.Key), false, nil},
		{"create a namesake", Create(newPod(s, "web")), false, ErrExists},
		{"create", Create(newPod(s, "new")), true, nil},
		{"update", Update(pod.Clone()), true, nil},
		{"update from an old version", Update(pod.Clone()), false, ErrConflict},
		{"bind", Bind(pod, "a"), true, nil},
		{"bind again", Bind(pod, "b"), false, ErrConflict},
		{"adopt", PatchOf(&pod.Meta, Adopt{&owner.Meta}), true, nil},
		{"adopt what has a controller", PatchOf(&pod.Meta, Adopt{&rival.Meta}), false, nil},
		{"remove a stranger", PatchOf(&pod.Meta, RemoveOwner(rival.UID)), false, nil},
		{"remove the owner", PatchOf(&pod.Meta, RemoveOwner(owner.UID)), true, nil},
		{"report", status(Running), true, nil},
		{"report the same", status(Running), false, nil},
		{"succeed", status(Succeeded), true, nil},
		{"leave a terminal phase", status(Running), false, nil},
		{"patch a namesake", PatchOf(&Meta{Key: pod.Key, UID: 2}, RemoveFinalizer("held")), false, ErrConflict},
		{"delete a namesake", Delete(pod.Key, Force(2)), false, ErrConflict},
		{"delete an old version", Delete(pod.Key, DeleteOptions{Version: pod.Version}), false, ErrConflict},
		{"delete", Delete(pod.Key, DeleteOptions{}), true, nil},
		{"get what a finalizer holds", Get(pod.Key), false, nil},
		{"remove another finalizer", PatchOf(&pod.Meta, RemoveFinalizer("other")), false, nil},
		{"remove the last finalizer", PatchOf(&pod.Meta, RemoveFinalizer("held")), true, nil},
		{"get what is gone", Get(pod.Key), false, ErrNotFound},
		{"patch what is gone", status(Failed), false, ErrNotFound},
	} {
		before := s.Version()
		_, err := s.Serve(Author{}, &c.request)
		if wrote := s.Version() > before; !errors.Is(err, c.err) || wrote != c.writes {
			t.Fatalf("%s: wrote %t, error %v", c.shows, wrote, err)
		}
	}
	if pod.Node != "" || pod.Status.Phase != Pending || !pod.Has("held") {
		t.Errorf("the first version has changed: %+v", pod)
	}
}

// stamp adds its name to the finalizers, and refuses the image of that name.
type stamp Finalizer

var errRefused = errors.New("refused")

func (p stamp) Admit(_ Author, _, object Object) error {
	m := object.Metadata()
	m.Finalizers = append(slices.Clip(m.Finalizers), Finalizer(p))
	if As[*Pod](object).Template.Image == string(p) {
		return errRefused
	}
	return nil
}

// Plugins change creates and updates in their order, and a refusal writes nothing.
func TestAdmission(t *testing.T) {
	s, writes := newStore(), 0
	s.AddAdmission(stamp("first"))
	s.AddAdmission(stamp("second"))
	s.Observe(func(Author, *Change) { writes++ })
	created := must(t)(s.Create(Author{}, newPod(s, "web")))
	pod := must(t)(s.Update(Author{}, created.Clone()))
	edit, other := pod.Clone(), newPod(s, "other")
	Set(edit, []spec.Change{spec.SetImage("second")})
	Set(other, []spec.Change{spec.SetImage("first")})
	for _, r := range []Request{Update(edit), Create(other)} {
		_, err := s.Serve(Author{}, &r)
		if !errors.Is(err, errRefused) {
			t.Errorf("%s: error %v", r.Verb, err)
		}
	}
	if got := s.Get(pod.Metadata().Key).Metadata().Finalizers; !slices.Equal(got, []Finalizer{"first", "second", "first", "second"}) {
		t.Errorf("stamped %v", got)
	}
	if writes != 2 || s.Get(other.Key) != nil {
		t.Errorf("%d writes, want 2", writes)
	}
}

// Versions of a status share their containers without changing each other, and a
// container that is left out equals one with nothing to report.
func TestPodStatus(t *testing.T) {
	old := ReadyStatus(NewTemplate(spec.Template{}, nil), 0)
	next := old
	next.SetContainer(0, ContainerStatus{Restarts: 3})
	next.SetContainer(2, ContainerStatus{Restarts: 1})
	if old.Container(0) != (ContainerStatus{State: ContainerRunning, Ready: true, Started: true}) || next.Restarts() != 3 || old.Equal(&next) {
		t.Errorf("%+v, and then %+v", old, next)
	}
	if !new(PodStatus).Equal(&PodStatus{Containers: make([]ContainerStatus, 2)}) {
		t.Error("empty containers make a difference")
	}
}
